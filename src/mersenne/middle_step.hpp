// The middle step, which only the longest transforms have: 16 points, a column's height apart.
//
// Like the row pass, it conjugates the second of each pair, so that both take the same twiddles.
#pragma once

#include "mersenne/matrix.hpp"

namespace cyclotome::mersenne {

/// A tile is 256 neighbouring points of each of the 16 stretches of a block.
template <class Scalar>
struct MiddleStep {
  using Value = Complex<Scalar>;
  static_assert(Shape::kMiddleRadix == kAxis);

  Matrix<Scalar> matrix;
  int block_log;  ///< of its tiles
  int self_paired;
  ntt::Twiddles<Scalar> twiddles;  ///< [pair of sets][m]

  static MiddleStep make(Shape const& shape, RowPairs const& pairs, Matrix<Scalar> const& matrix,
                         TwiddleMaker<Scalar> const& twiddles) {
    auto const power = [&](int i) {
      return i64{pairs.frequency(pairs.index(i / kAxis, 0))} * (i % kAxis) * shape.width();
    };
    return {matrix, shape.row_log() + 1, pairs.self_paired(), twiddles.table(pairs.size(), power)};
  }

  template <Direction D>
  CYCLOTOME_INLINE void run(Lanes& lanes, int index) const {
    int const block = index >> block_log;
    Value* const first = matrix.points + (block * kAxis * matrix.pitch +
                                          (index - (block << block_log)) * device::kLanes);
    auto const sets_of = [&](Lane lane) { return 2 * block + (lane.member >> 2 & 1); };
    ntt::Tile<Scalar, kAxis> tile;
    lanes.each_value<kAxis>([&](Lane lane, int m) {
      bool const has_one_side = D == Direction::forward && sets_of(lane) < self_paired;
      Value const* const point = device::as_base(first + (lane.index() & (has_one_side ? ~2 : ~0)));
      tile.set(lane, m, device::read_streamed(point + m * matrix.pitch));
    });
    tile.update_outer(lanes, [&](Lane lane, Value* v) {
      conjugate_if(lane.member >> 1 & 1, v);
      if constexpr (D == Direction::inverse) ntt::dft<D, kAxis>(v);
      CYCLOTOME_UNROLL
      for (int m = 1; m < kAxis; ++m)
        v[m] = v[m] * twiddles.template at<D>(sets_of(lane) * kAxis + m);
      if constexpr (D == Direction::forward) ntt::dft<D, kAxis>(v);
      conjugate_if(lane.member >> 1 & 1, v);
    });
    lanes.each_value<kAxis>([&](Lane lane, int m) {
      tile.store(lane, m, device::as_base(first + lane.index())[m * matrix.pitch]);
    });
  }
};

}  // namespace cyclotome::mersenne
