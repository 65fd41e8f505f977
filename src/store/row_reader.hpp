// Reads an HDF5 dataset of integers or fixed-width text, some rows at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace cyclotome::store {

using Bytes = std::vector<std::uint8_t>;

bool is_hdf5(std::filesystem::path const& path);

class RowReader {
 public:
  enum class Kind { unsigned_integer, signed_integer, text };

  /// Throws std::runtime_error if there is no such dataset.
  RowReader(std::filesystem::path const& path, std::string const& dataset);
  RowReader(RowReader const&) = delete;
  RowReader& operator=(RowReader const&) = delete;
  ~RowReader();

  static bool exists(std::filesystem::path const& path, std::string const& dataset);

  [[nodiscard]] std::vector<std::uint64_t> const& shape() const { return shape_; }
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] std::size_t element_bytes() const { return element_bytes_; }
  [[nodiscard]] std::size_t row_bytes() const;
  /// Integers come little-endian.
  [[nodiscard]] Bytes read(std::uint64_t first_row, std::uint64_t rows = 1) const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
  std::vector<std::uint64_t> shape_;
  Kind kind_ = Kind::text;
  std::size_t element_bytes_ = 0;
};

}  // namespace cyclotome::store
