// The middle pass, which only the longest transforms have: 16 points, a column's height apart.
#pragma once

#include "mersenne/matrix.hpp"

namespace cyclotome::mersenne {

/// A team takes 16 columns of 16 sets of rows. Set k is the rows k + height * m, for m < 16.
template <class Scalar>
struct MiddlePass {
  using Value = Complex<Scalar>;
  static constexpr int kScratchBytes = 16;
  static constexpr int kResidentTeams = 2;
  static_assert(Shape::kMiddleRadix == kAxis);

  Matrix<Scalar> matrix;
  int height;
  int teams_across;
  int teams;
  int const* sets;                 ///< mirrors side by side, as they are in memory
  ntt::Twiddles<Scalar> twiddles;  ///< [set][m]
  Direction direction = Direction::forward;

  static MiddlePass make(Shape const& shape, Matrix<Scalar> const& matrix,
                         TwiddleMaker<Scalar> const& twiddles, device::Arena& arena) {
    if (!shape.has_middle_pass()) return {};
    auto const pairs = RowPairs::of<Scalar>(shape.height());
    std::vector<int> sets;
    for (int pair = 0; pair < pairs.size(); ++pair) {
      sets.push_back(pairs.first[pair]);
      if (pair >= pairs.self_paired) sets.push_back(pairs.second[pair]);
    }
    int const teams_across = shape.width() / kAxis;
    auto const power = [&](int i) { return i64{i / kAxis} * (i % kAxis) * shape.width(); };
    return {matrix,
            shape.height(),
            teams_across,
            teams_across * shape.height() / kAxis,
            arena.copy_of("cyclotome::mersenne::middle_sets", sets),
            twiddles.table(shape.rows(), power)};
  }

  CYCLOTOME_INLINE void operator()(Lanes& lanes) const {
    int const* const own_sets = sets + lanes.team() / teams_across * kAxis;
    int const first_column = lanes.team() % teams_across * kAxis;
    auto const point = [&](Lane lane, int m) {
      return matrix.points + (matrix.row_offsets[own_sets[lane.group] + height * m] +
                              matrix.column_offset(first_column + lane.member));
    };
    ntt::Tile<Scalar, kAxis> tile;
    lanes.each_value<kAxis>(
        [&](Lane lane, int m) { tile.set(lane, m, device::read_streamed(point(lane, m))); });
    if (direction == Direction::forward) {
      tile.update_outer(lanes, [&](Lane lane, Value* v) {
        twiddle<Direction::forward>(own_sets[lane.group], v);
        ntt::dft<Direction::forward, kAxis>(v);
      });
    } else {
      tile.update_outer(lanes, [&](Lane lane, Value* v) {
        ntt::dft<Direction::inverse, kAxis>(v);
        twiddle<Direction::inverse>(own_sets[lane.group], v);
      });
    }
    lanes.each_value<kAxis>([&](Lane lane, int m) { tile.store(lane, m, *point(lane, m)); });
  }

 private:
  template <Direction D>
  CYCLOTOME_INLINE void twiddle(int set, Value* v) const {
    CYCLOTOME_UNROLL
    for (int m = 1; m < kAxis; ++m) v[m] = v[m] * twiddles.template at<D>(set * kAxis + m);
  }
};

}  // namespace cyclotome::mersenne
