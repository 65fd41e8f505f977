#include "workloads/kzg/input.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "deck/input_error.hpp"
#include "deck/text.hpp"
#include "workloads/kzg/formats.hpp"
#include "workloads/kzg/hex.hpp"
#include "workloads/numbers/polynomials.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

class ScalarRows final : public InputFile {
 public:
  explicit ScalarRows(std::unique_ptr<numbers::Polynomials> source) : source_(std::move(source)) {}

  [[nodiscard]] u64 size() const override { return source_->count(); }
  Item read(u64 row) override {
    Item item{std::vector<kzg::Scalar>(source_->length())};
    source_->read(row, {reinterpret_cast<u64*>(item.scalars.data()),
                        item.scalars.size() * sizeof(kzg::Scalar) / sizeof(u64)});
    for (kzg::Scalar& scalar : item.scalars) std::ranges::reverse(scalar);
    return item;
  }

 private:
  std::unique_ptr<numbers::Polynomials> source_;
};

/// Size alone cannot tell: one blob in hex is as long as two raw ones.
std::string format_of(std::string const& path) {
  ByteFile file(path);
  std::string const start = file.text({0, std::min<u64>(file.size(), 4096)});
  if (start.starts_with("\x89HDF")) return "hdf5";
  if (start.starts_with("\xFF\xFE") && start.size() > 3 && start[3] == '\0')
    throw std::runtime_error("this is UTF-16; save it as UTF-8");
  bool const fits_blobs = file.size() % kBlobBytes == 0;
  bool const fits_sidecars = file.size() % kSidecarBytes == 0;
  std::string_view const text = deck::trimmed(deck::without_byte_order_mark(start));
  if (std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' || std::isspace(c) != 0; })) {
    if (text.find_first_of("{[") == 0) return "json";
    // A raw blob may be free of control characters too, but is not likely to look like numbers.
    if (!fits_blobs ||
        text.find_first_not_of("0123456789abcdefxABCDEFX \t\r\n,;\"'") == std::string::npos)
      return "text";
  }
  if (fits_blobs && fits_sidecars)
    throw std::runtime_error(
        "its size fits both blobs and sidecars; add `format: raw` or `format: ssz_sidecars`");
  if (!fits_blobs && !fits_sidecars && path.ends_with(".ssz")) {
    throw std::runtime_error("it is cut: its size fits neither whole blobs nor whole sidecars");
  }
  return fits_sidecars ? "ssz_sidecars" : "raw";
}

}  // namespace

ByteFile::ByteFile(std::string const& path)
    : path_(path), stream_(path, std::ios::binary), size_(std::filesystem::file_size(path)) {
  if (!stream_) throw std::runtime_error(fmt::format("cannot be read: {}", std::strerror(errno)));
}

void ByteFile::read(u64 offset, std::span<std::uint8_t> bytes) {
  stream_.clear();
  if (!stream_.seekg(static_cast<std::streamoff>(offset))
           .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw std::runtime_error(
        fmt::format("{} cannot be read at byte {}; has it changed?", path_, offset));
  }
}

std::string ByteFile::text(Extent extent) {
  std::string text(extent.size, '\0');
  read(extent.offset, bytes_of(text));
  return text;
}

std::unique_ptr<InputFile> open_input(std::string const& path, InputOptions const& options) try {
  numbers::Coefficients const scalars(ntt::bls12_381_r(), false);
  if (options.random_count > 0) {
    return std::make_unique<ScalarRows>(numbers::random_polynomials(
        options.random_count, options.random_length, options.random_seed, scalars));
  }
  if (options.kind == InputKind::polynomials)
    return std::make_unique<ScalarRows>(numbers::open_polynomials(path, options.dataset, scalars));
  std::string const format = options.format.empty() ? format_of(path) : options.format;
  if (format == "hdf5") return open_hdf5(path, options);
  if (format == "json") return open_beacon_json(path, options.kind);
  if (options.kind == InputKind::cells)
    throw std::runtime_error("cells must be HDF5, or column sidecars in JSON");
  return format == "raw"            ? open_raw_blobs(path)
         : format == "ssz_sidecars" ? open_ssz_sidecars(path)
                                    : open_hex_blobs(path);
} catch (deck::InputError const&) {
  throw;
} catch (std::exception const& error) {
  throw deck::InputError(fmt::format("{}: {:.300}", path, error.what()));
}

}  // namespace cyclotome::workloads::kzg_job
