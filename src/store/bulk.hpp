// Output too large to pass through rank 0. The rank that makes some rows seals them in a part file,
// and results.h5 shows all the parts as whole datasets, without copying them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace cyclotome::store {

using Bytes = std::vector<std::uint8_t>;

struct BulkDataset {
  enum class Type { byte, integer, text };

  std::string name;  ///< may lie in a group, as in source/file
  Type type;
  /// The sizes after the first; for text, the width.
  std::vector<std::uint64_t> row_shape;
  /// Every byte of a row that no part holds.
  std::uint8_t fill = 0xff;

  [[nodiscard]] std::size_t row_bytes() const;
};

struct Bulk {
  std::uint64_t rows = 0;
  std::vector<BulkDataset> datasets;
  std::map<std::uint64_t, std::uint64_t> parts;  ///< how many rows, by the first
};

/// Relative to the output folder.
std::filesystem::path part_name(std::uint64_t first_row);

/// Publishes the rows of each dataset, and gives the SHA-256 of them all, in order.
std::string write_part(std::filesystem::path const& output, std::uint64_t first_row,
                       std::uint64_t rows, std::vector<BulkDataset> const& datasets,
                       std::map<std::string, Bytes> const& contents);

/// Adds the datasets to an open HDF5 file in the output folder.
void write_index(std::int64_t file, Bulk const& bulk);

/// Reads a dataset of unsigned integers or fixed-width text, a row at a time.
class RowReader {
 public:
  /// Throws std::runtime_error if there is no such dataset.
  RowReader(std::filesystem::path const& path, std::string const& dataset);
  RowReader(RowReader const&) = delete;
  RowReader& operator=(RowReader const&) = delete;
  ~RowReader();

  static bool exists(std::filesystem::path const& path, std::string const& dataset);

  [[nodiscard]] std::vector<std::uint64_t> const& shape() const { return shape_; }
  [[nodiscard]] std::size_t element_bytes() const { return element_bytes_; }
  [[nodiscard]] std::size_t row_bytes() const;
  /// Integers come little-endian.
  [[nodiscard]] Bytes read(std::uint64_t first_row, std::uint64_t rows = 1) const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
  std::vector<std::uint64_t> shape_;
  std::size_t element_bytes_ = 0;
};

}  // namespace cyclotome::store
