// Output too large to pass through rank 0. The rank that makes some rows appends them to a part
// file, and results.h5 shows the sealed parts as whole datasets, without copying them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "store/row_reader.hpp"

namespace cyclotome::store {

struct BulkDataset {
  enum class Type { byte, integer, text };

  std::string name;  ///< may lie in a group, as in source/file
  Type type = Type::byte;
  /// The sizes after the first; for text, the width.
  std::vector<std::uint64_t> row_shape;
  /// Every byte of a row that no part holds.
  std::uint8_t fill = 0xff;

  [[nodiscard]] std::size_t row_bytes() const;
};

/// Consecutive rows of the output, and where they lie.
struct Extent {
  std::uint64_t first_row = 0;
  std::uint64_t rows = 0;
  std::string part;          ///< relative to the output folder
  std::uint64_t offset = 0;  ///< the first row's place in the part
};

struct Bulk {
  std::uint64_t rows = 0;
  std::vector<BulkDataset> datasets;
  std::vector<Extent> extents;
};

/// A part that grows under a temporary name. Unless it is sealed, nothing of it is left.
class PartWriter {
 public:
  PartWriter(std::filesystem::path path, std::vector<BulkDataset> datasets);
  PartWriter(PartWriter const&) = delete;
  PartWriter& operator=(PartWriter const&) = delete;
  ~PartWriter();

  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  /// Takes the first `rows` rows of each dataset.
  void append(std::uint64_t rows, std::map<std::string, Bytes> const& contents);
  /// Publishes the file, and gives its `part_digest`.
  std::string seal();

 private:
  struct File;
  std::filesystem::path path_;
  std::vector<BulkDataset> datasets_;
  std::unique_ptr<File> file_;
  std::uint64_t rows_ = 0;
};

/// The SHA-256 of each dataset's name and the SHA-256 of its bytes, in order of name.
std::string part_digest(std::filesystem::path const& path);

/// Adds the datasets to an open HDF5 file in the output folder.
void write_index(std::int64_t file, Bulk const& bulk);

}  // namespace cyclotome::store
