#include "workloads/kzg/formats.hpp"
#include "workloads/kzg/hex.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

Item blob_at(ByteFile& file, u64 offset) {
  if (offset + kBlobBytes > file.size()) {
    throw std::invalid_argument(
        fmt::format("the file ends after {} of its {} bytes", file.size() - offset, kBlobBytes));
  }
  Item item{std::vector<kzg::Scalar>(kzg::kBlobScalars)};
  file.read(offset, bytes_of(item.scalars));
  return item;
}

/// Blobs end to end, which is also the SSZ form of a list of them.
class RawBlobs final : public InputFile {
 public:
  explicit RawBlobs(std::string const& path) : file_(path) {}
  [[nodiscard]] u64 size() const override { return (file_.size() + kBlobBytes - 1) / kBlobBytes; }
  Item read(u64 row) override { return blob_at(file_, row * kBlobBytes); }

 private:
  ByteFile file_;
};

/// Each record is an index, a blob, its commitment and proof, and a header that starts with the
/// slot.
class SszSidecars final : public InputFile {
 public:
  explicit SszSidecars(std::string const& path) : file_(path) {
    if (file_.size() % kSidecarBytes != 0)
      throw std::runtime_error("it is cut: it does not hold whole sidecars");
  }
  [[nodiscard]] u64 size() const override { return file_.size() / kSidecarBytes; }
  Origin origin(u64 row) override {
    return {number_at(row * kSidecarBytes + kSlotOffset), number_at(row * kSidecarBytes)};
  }
  Item read(u64 row) override {
    Item item = blob_at(file_, row * kSidecarBytes + sizeof(u64));
    file_.read(row * kSidecarBytes + kCommitmentOffset, item.commitment.emplace());
    return item;
  }

 private:
  static constexpr u64 kCommitmentOffset = sizeof(u64) + kBlobBytes;
  static constexpr u64 kSlotOffset = kCommitmentOffset + 2 * sizeof(kzg::Point);

  u64 number_at(u64 offset) {
    std::array<u64, 1> little_endian{};
    file_.read(offset, bytes_of(little_endian));
    return little_endian[0];
  }

  ByteFile file_;
};

}  // namespace

std::unique_ptr<InputFile> open_raw_blobs(std::string const& path) {
  return std::make_unique<RawBlobs>(path);
}
std::unique_ptr<InputFile> open_ssz_sidecars(std::string const& path) {
  return std::make_unique<SszSidecars>(path);
}

}  // namespace cyclotome::workloads::kzg_job
