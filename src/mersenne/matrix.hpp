// Where one field's points lie in memory between passes.
//
// Two real words share a point, so squaring needs each row together with its mirror: the row that
// holds the conjugate frequencies. Mirrors form a pair, and two pairs are interleaved two points at
// a time in a *stretch*. The row pass then reads 64 bytes at a time, and the column pass 128.
#pragma once

#include <algorithm>
#include <utility>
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

/// Halfway through its work, a team brings into the cache the tile that is so far ahead of its own.
/// That is about one team a multiprocessor.
inline constexpr int kTilesAhead = 128;

template <class Scalar>
struct Matrix {
  Complex<Scalar>* points;
  int pitch;  ///< from one stretch of two pairs to the next

  [[nodiscard]] CYCLOTOME_INLINE int offset_of(int pair, int side) const {
    return (pair >> 1) * pitch + (pair & 1) * 4 + side * 2;
  }
  static CYCLOTOME_INLINE int column_offset(int column) { return (column >> 1) * 8 + (column & 1); }
};

/// The order of the pairs in memory. Set k is the rows k + height * m: one row, or 16 where there
/// is a middle step. Sets pair up with their mirrors, and two pairs of sets fill a *block* of
/// stretches.
class RowPairs {
 public:
  template <class Scalar>
  static RowPairs of(Shape const& shape) {
    RowPairs pairs(shape);
    for (bool const self : {true, false}) {
      for (int set = 0; set < shape.height(); ++set) {
        auto const mirror = static_cast<int>(field::Roots<Scalar>::mirror(shape.height(), set));
        if (self ? mirror == set : mirror > set) pairs.sets_.emplace_back(set, mirror);
      }
      if (self) pairs.self_paired_ = static_cast<int>(pairs.sets_.size());
    }
    return pairs;
  }

  /// In whole blocks, and whole tiles of the row pass.
  [[nodiscard]] int size() const {
    int const unit = std::max(2 * depth_, ntt::MiddleRadix{shape_.row_log()}.lines());
    return (static_cast<int>(sets_.size()) * depth_ + unit - 1) / unit * unit;
  }
  /// So many sets are their own mirrors, and they come first.
  [[nodiscard]] int self_paired() const { return self_paired_; }
  [[nodiscard]] int index(int pair_of_sets, int m) const {
    return (pair_of_sets / 2 * depth_ + m) * 2 + pair_of_sets % 2;
  }
  /// That of the pair's first row.
  [[nodiscard]] int frequency(int pair) const {
    std::size_t const sets = pair / 2 / depth_ * 2 + pair % 2;
    return sets < sets_.size() ? sets_[sets].first + shape_.height() * (pair / 2 % depth_) : 0;
  }

  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> new_matrix(device::Arena& arena) const {
    // The padding spreads a column over a CPU's cache sets.
    int const pitch = 4 * shape_.width() + 16;
    return {arena.zeros<Complex<Scalar>>("cyclotome::mersenne::points",
                                         size() / 2 * std::size_t{1} * pitch),
            pitch};
  }

  /// Where the column pass finds each row.
  template <class Scalar>
  [[nodiscard]] std::vector<int> offsets_in(Matrix<Scalar> const& matrix) const {
    std::vector<int> offsets(shape_.rows());
    for (int i = 0; std::cmp_less(i, sets_.size()); ++i) {
      for (int m = 0; m < depth_; ++m) {
        offsets[sets_[i].second + shape_.height() * m] = matrix.offset_of(index(i, m), 1);
        offsets[sets_[i].first + shape_.height() * m] = matrix.offset_of(index(i, m), 0);
      }
    }
    return offsets;
  }

 private:
  explicit RowPairs(Shape const& shape) : shape_(shape), depth_(shape.rows() / shape.height()) {}

  Shape shape_;
  int depth_;
  std::vector<std::pair<int, int>> sets_;
  int self_paired_ = 0;
};

template <class Scalar>
CYCLOTOME_INLINE void conjugate_if(u32 bit, Complex<Scalar>* values) {
  using field::negated_if;
  CYCLOTOME_UNROLL
  for (int i = 0; i < kAxis; ++i) values[i].im = negated_if(values[i].im, bit);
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
