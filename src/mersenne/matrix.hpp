// Where one field's points lie in memory between passes.
//
// Two real words share a point, so squaring needs each row together with its mirror: the row that
// holds the conjugate frequencies. Mirrors form a pair, and two pairs are interleaved two points at
// a time. The row pass then reads 64 bytes at a time, and the column pass 128.
#pragma once

#include <vector>

#include "cyclotome/device/memory.hpp"
#include "cyclotome/mersenne/shape.hpp"
#include "cyclotome/ntt/tile.hpp"

namespace cyclotome::mersenne {

using device::Lane;
using device::Lanes;
using field::Complex;
using ntt::Direction;
using ntt::kAxis;
using ntt::kInnerRadix;

template <class Scalar>
struct Matrix {
  Complex<Scalar>* points;
  int const* row_offsets;
  int pitch;  ///< from one two pairs to the next

  [[nodiscard]] CYCLOTOME_INLINE int offset_of(int pair, int side) const {
    return (pair >> 1) * pitch + (pair & 1) * 4 + side * 2;
  }
  static CYCLOTOME_INLINE int column_offset(int column) { return (column >> 1) * 8 + (column & 1); }
};

/// The rows of a transform of `rows` points, paired with their mirrors.
struct RowPairs {
  std::vector<int> first;  ///< those that are their own mirror come first
  std::vector<int> second;
  int self_paired = 0;

  template <class Scalar>
  static RowPairs of(int rows) {
    RowPairs pairs;
    for (bool const self : {true, false}) {
      for (int row = 0; row < rows; ++row) {
        auto const mirror = static_cast<int>(field::Roots<Scalar>::mirror(rows, row));
        if (self ? mirror != row : mirror <= row) continue;
        pairs.first.push_back(row);
        pairs.second.push_back(mirror);
      }
      if (self) pairs.self_paired = pairs.size();
    }
    return pairs;
  }

  [[nodiscard]] int size() const { return static_cast<int>(first.size()); }
};

/// Has room for `stored_pairs` pairs, at least as many as `pairs` has.
template <class Scalar>
Matrix<Scalar> make_matrix(Shape const& shape, RowPairs const& pairs, int stored_pairs,
                           device::Arena& arena) {
  // The padding spreads a column over a CPU's cache sets.
  Matrix<Scalar> matrix{nullptr, nullptr, 4 * shape.width() + 16};
  std::vector<int> offsets(shape.rows());
  for (int pair = 0; pair < pairs.size(); ++pair) {
    offsets[pairs.second[pair]] = matrix.offset_of(pair, 1);
    offsets[pairs.first[pair]] = matrix.offset_of(pair, 0);
  }
  matrix.row_offsets = arena.copy_of("cyclotome::mersenne::row_offsets", offsets);
  matrix.points = arena.zeros<Complex<Scalar>>(
      "cyclotome::mersenne::points", (stored_pairs + 1) / 2 * std::size_t{1} * matrix.pitch);
  return matrix;
}

/// Builds the twiddles of one transform length.
template <class Scalar>
class TwiddleMaker {
 public:
  TwiddleMaker(int points, device::Arena& arena) : points_(points), roots_(points), arena_(arena) {}

  /// Entry i is w^power(i).
  template <class Power>
  [[nodiscard]] ntt::Twiddles<Scalar> table(int count, Power const& power) const {
    return {one_way(count, power, 1, Exact{1}), field::Roots<Scalar>::kConjugateInverts
                                                    ? nullptr
                                                    : one_way(count, power, -1, Exact{1})};
  }

  /// As `table`, but the inverse is always there, and is divided by the length.
  template <class Power>
  [[nodiscard]] ntt::Twiddles<Scalar> table_with_scaled_inverse(int count,
                                                                Power const& power) const {
    return {one_way(count, power, 1, Exact{1}),
            one_way(count, power, -1, field::Roots<Scalar>::reciprocal(points_))};
  }

  /// A tile's inner twiddles, [t - 1][lane], for transforms of outer * M * 8 points.
  [[nodiscard]] ntt::Twiddles<Scalar> inner_table(int outer, ntt::MiddleRadix radix) const {
    i64 const step = points_ / (outer * radix.point_stride());
    return table((kInnerRadix - 1) * device::kLanes, [&](int i) {
      return step * (i / device::kLanes + 1) *
             (i / kAxis % kAxis + outer * radix.digit_of(i % kAxis));
    });
  }

 private:
  using Exact = field::RootTable<Scalar>::Exact;

  template <class Power>
  [[nodiscard]] Complex<Scalar> const* one_way(int count, Power const& power, int sign,
                                               Exact scale) const {
    std::vector<Complex<Scalar>> entries(count);
    for (int i = 0; i < count; ++i) entries[i] = roots_(sign * i64{power(i)}, scale);
    return arena_.copy_of("cyclotome::mersenne::twiddles", entries);
  }

  int points_;
  field::RootTable<Scalar> roots_;
  device::Arena& arena_;
};

}  // namespace cyclotome::mersenne
