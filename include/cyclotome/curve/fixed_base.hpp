// Many sums of multiples of the same points, from a table of each point's small multiples.
#pragma once

#include "cyclotome/curve/g1.hpp"
#include "cyclotome/device/memory.hpp"

namespace cyclotome::curve {

class FixedBaseTable {
 public:
  static constexpr int kMaxWidth = 16;

  /// The digit width that costs least, table included, if each point is used `uses` times and the
  /// table may take `max_bytes`. It is 1 if none fits.
  static int best_width(std::size_t points, double uses, double max_bytes);

  /// Holds 2^(width - 1) multiples of each point of G1.
  FixedBaseTable(device::Space const& space, device::Array<Affine> const& points, int width);

  /// With the points as a matrix P[term][column], and `scalars` as any number of such matrices,
  /// sums[matrix][column] = the sum over terms of scalars[matrix][term][column] * P[term][column].
  void sum_columns(device::Array<Fr> const& scalars, int columns,
                   device::Array<G1> const& sums) const;

 private:
  device::Space space_;
  i64 points_;
  int width_;
  device::Array<Affine> multiples_;
};

}  // namespace cyclotome::curve
