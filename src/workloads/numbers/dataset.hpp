// Whole numbers in HDF5, as NumPy saves them: of any integer type, or as uint64 limbs.
#pragma once

#include <span>
#include <stdexcept>

#include "cyclotome/field/integers.hpp"
#include "store/bulk.hpp"

namespace cyclotome::workloads::numbers {

/// A number that cannot be taken, by its place among those asked for.
struct BadNumber : std::invalid_argument {
  BadNumber(u64 place, std::string const& cause) : std::invalid_argument(cause), index(place) {}
  u64 index;
};

class Dataset {
 public:
  /// The numbers form an array of `axes` axes, and one more axis holds their limbs. Throws
  /// std::runtime_error for anything else.
  Dataset(std::string const& path, std::string const& name, std::size_t axes);

  [[nodiscard]] std::vector<u64> const& shape() const { return reader_.shape(); }
  [[nodiscard]] std::size_t limbs() const { return limbs_; }

  /// Fills `out` with the numbers of some rows, giving each `out_limbs`. Throws BadNumber for the
  /// first that is negative or does not fit, with those before it in place.
  void read(u64 first_row, u64 rows, std::span<u64> out, std::size_t out_limbs) const;

 private:
  store::RowReader reader_;
  std::size_t limbs_ = 1;
  bool is_signed_;
};

}  // namespace cyclotome::workloads::numbers
