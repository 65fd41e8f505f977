// One field's transforms down the columns, between the matrix and a team's registers.
// A line of the tile is two neighbouring columns.
#pragma once

#include "mersenne/matrix.hpp"

namespace cyclotome::mersenne {

template <class Scalar>
struct ColumnTransform {
  using Value = Complex<Scalar>;

  Matrix<Scalar> matrix;
  ntt::MiddleRadix radix;
  int height;
  int width_log;
  ntt::Twiddles<Scalar> middle;  ///< [p][b]
  ntt::Twiddles<Scalar> inner;   ///< [t - 1][lane]

  static ColumnTransform make(Shape const& shape, Matrix<Scalar> const& matrix,
                              TwiddleMaker<Scalar> const& twiddles) {
    ntt::MiddleRadix const radix{shape.column_log()};
    i64 const step = shape.points() / shape.height();
    auto const power = [&](int i) {
      return step * kInnerRadix * (i / kAxis) * radix.digit_of(i % kAxis);
    };
    return {matrix,
            radix,
            shape.height(),
            std::countr_zero(static_cast<u32>(shape.width())),
            twiddles.table(device::kLanes, power),
            twiddles.inner_table(shape.radix, radix)};
  }

  template <int Radix>
  CYCLOTOME_INLINE void load_and_invert(Lanes& lanes, int index,
                                        ntt::Tile<Scalar, Radix>& tile) const {
    each_point<Radix>(lanes, index, [&](Lane lane, int p, Value* point) {
      tile.set(lane, p, device::read_streamed(point));
    });
    tile.update_outer(lanes,
                      [](Lane /*lane*/, Value* v) { ntt::dft<Direction::inverse, Radix>(v); });
    tile.template inward<Direction::inverse>(lanes, radix, middle_twiddle<Direction::inverse>(),
                                             inner_twiddle<Direction::inverse>());
  }

  template <int Radix>
  CYCLOTOME_INLINE void transform_and_store(Lanes& lanes, int index,
                                            ntt::Tile<Scalar, Radix>& tile) const {
    tile.template outward<Direction::forward>(lanes, radix, middle_twiddle<Direction::forward>(),
                                              inner_twiddle<Direction::forward>());
    tile.update_outer(lanes,
                      [](Lane /*lane*/, Value* v) { ntt::dft<Direction::forward, Radix>(v); });
    each_point<Radix>(lanes, index,
                      [&](Lane lane, int p, Value* point) { tile.store(lane, p, *point); });
  }

 private:
  template <int Radix, class F>
  CYCLOTOME_INLINE void each_point(Lanes& lanes, int index, F const& f) const {
    // With a middle pass, columns past the width continue in the next `height` rows.
    int const first_column = 2 * radix.lines() * index;
    int const* const row_offsets = matrix.row_offsets + (first_column >> width_log) * height;
    Value* const corner =
        matrix.points + matrix.column_offset(first_column & ((1 << width_log) - 1));
    lanes.each_value<Radix>([&](Lane lane, int p) {
      int const column = matrix.column_offset(2 * radix.line_of(lane.group) + (lane.member & 1));
      int const* const offsets = row_offsets + radix.first_point(lane);
      f(lane, p, corner + (offsets[p * radix.point_stride()] + column));
    });
  }

  template <Direction D>
  [[nodiscard]] CYCLOTOME_INLINE auto middle_twiddle() const {
    return [this](Lane lane, int b) { return middle.template at<D>(lane.group * kAxis + b); };
  }
  template <Direction D>
  [[nodiscard]] CYCLOTOME_INLINE auto inner_twiddle() const {
    return [this](Lane lane, int t) {
      return inner.template at<D>((t - 1) * device::kLanes + lane.index());
    };
  }
};

}  // namespace cyclotome::mersenne
