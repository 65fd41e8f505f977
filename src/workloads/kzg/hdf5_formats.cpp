#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "store/bulk.hpp"
#include "workloads/kzg/formats.hpp"
#include "workloads/kzg/hex.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

using store::RowReader;

void require_bytes(RowReader const& reader, std::string_view name, u64 rows,
                   std::size_t row_bytes) {
  if (reader.element_bytes() != 1 || reader.shape()[0] != rows || reader.row_bytes() != row_bytes) {
    throw std::runtime_error(fmt::format(
        "{} is [{}] of {}-byte values; it must be uint8, with {} rows of {} bytes", name,
        fmt::join(reader.shape(), ", "), reader.element_bytes(), rows, row_bytes));
  }
}

template <class T>
std::vector<T> row_of(RowReader const& reader, u64 row) {
  store::Bytes const bytes = reader.read(row);
  std::vector<T> values(bytes.size() / sizeof(T));
  std::ranges::copy(bytes, bytes_of(values).begin());
  return values;
}

class Blobs final : public InputFile {
 public:
  Blobs(std::string const& path, std::string const& dataset) : blobs_(path, dataset) {
    require_bytes(blobs_, dataset, size(), kBlobBytes);
  }
  [[nodiscard]] u64 size() const override { return blobs_.shape()[0]; }
  Item read(u64 row) override { return {row_of<kzg::Scalar>(blobs_, row)}; }

 private:
  RowReader blobs_;
};

class Cells final : public InputFile {
 public:
  explicit Cells(std::string const& path) : cells_(path, "/cells") {
    read_indices(path);
    require_bytes(cells_, "/cells", size(), indices_.size() * kCellBytes);
    if (RowReader::exists(path, "/commitments"))
      require_bytes(commitments_.emplace(path, "/commitments"), "/commitments", size(),
                    sizeof(kzg::Point));
    if (RowReader::exists(path, "/cell_proofs")) {
      require_bytes(proofs_.emplace(path, "/cell_proofs"), "/cell_proofs", size(),
                    indices_.size() * sizeof(kzg::Point));
    }
  }
  [[nodiscard]] u64 size() const override { return cells_.shape()[0]; }
  Item read(u64 row) override {
    Item item{row_of<kzg::Scalar>(cells_, row), {}, indices_};
    if (commitments_) item.commitment = row_of<kzg::Point>(*commitments_, row).front();
    if (proofs_) item.proofs = row_of<kzg::Point>(*proofs_, row);
    return item;
  }

 private:
  /// A file with all the cells, such as our own results, need not list them.
  void read_indices(std::string const& path) {
    if (!RowReader::exists(path, "/cell_indices") &&
        cells_.row_bytes() == kzg::kCells * kCellBytes) {
      for (u64 cell = 0; cell < kzg::kCells; ++cell) indices_.push_back(cell);
      return;
    }
    RowReader const indices(path, "/cell_indices");
    if (indices.shape().size() != 1 || indices.row_bytes() > sizeof(u64))
      throw std::runtime_error("/cell_indices must be a list of integers");
    for (u64 i = 0; i < indices.shape()[0]; ++i)
      std::memcpy(&indices_.emplace_back(), indices.read(i).data(), indices.row_bytes());
  }

  RowReader cells_;
  std::vector<u64> indices_;
  std::optional<RowReader> commitments_;
  std::optional<RowReader> proofs_;
};

}  // namespace

std::unique_ptr<InputFile> open_hdf5(std::string const& path, InputOptions const& options) {
  if (options.kind == InputKind::cells) return std::make_unique<Cells>(path);
  return std::make_unique<Blobs>(path, options.dataset);
}

}  // namespace cyclotome::workloads::kzg_job
