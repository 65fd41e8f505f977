// One field's transforms down the columns, between the matrix and a team's registers.
// A line of the tile is two neighbouring columns.
#pragma once

#include "mersenne/matrix.hpp"

namespace cyclotome::mersenne {

template <class Scalar>
struct ColumnTransform {
  using Value = Complex<Scalar>;

  static constexpr int kMaxStride = kInnerRadix * kAxis;

  Matrix<Scalar> matrix;
  /// [depth][p][first point], padded so that a lane finds its own at fixed steps.
  int const* row_offsets;
  ntt::MiddleRadix radix;
  int width_log;
  int block_pitch;
  ntt::Twiddles<Scalar> middle;  ///< [p][b]
  ntt::Twiddles<Scalar> inner;   ///< [t - 1][lane]

  static ColumnTransform make(Shape const& shape, RowPairs const& pairs,
                              Matrix<Scalar> const& matrix, TwiddleMaker<Scalar> const& twiddles,
                              device::Arena& arena) {
    ntt::MiddleRadix const radix{shape.column_log()};
    i64 const step = shape.points() / shape.height();
    auto const power = [&](int i) {
      return step * kInnerRadix * (i / kAxis) * radix.digit_of(i % kAxis);
    };
    std::vector<int> const in_order = pairs.offsets_in(matrix);
    std::vector<int> offsets(shape.rows() / radix.point_stride() * kMaxStride);
    for (int row = 0; row < shape.rows(); ++row)
      offsets[row / radix.point_stride() * kMaxStride + row % radix.point_stride()] = in_order[row];
    return {matrix,
            arena.copy_of("cyclotome::mersenne::row_offsets", offsets),
            radix,
            std::countr_zero(static_cast<u32>(shape.width())),
            matrix.pitch * (shape.rows() / shape.height()),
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

  /// A line of the tile has one piece in a stretch of each block.
  template <int Radix>
  CYCLOTOME_INLINE void prefetch(Lanes& lanes, int index) const {
    Value const* const first = device::as_base(corner(index) + depth_of(index) * matrix.pitch);
    lanes.each_value<2>([&](Lane lane, int half) {
      int const piece = half * device::kLanes + lane.index();
      if (piece >= 2 * kAxis * Radix) return;
      int const line = piece & (radix.lines() - 1);
      device::prefetch(
          first + ((piece << radix.log) / kAxis * block_pitch + matrix.column_offset(2 * line)));
    });
  }

 private:
  /// With a middle step, columns past the width continue in the next `height` rows.
  [[nodiscard]] CYCLOTOME_INLINE int depth_of(int index) const {
    return 2 * radix.lines() * index >> width_log;
  }
  [[nodiscard]] CYCLOTOME_INLINE Value* corner(int index) const {
    return matrix.points + matrix.column_offset(2 * radix.lines() * index & ((1 << width_log) - 1));
  }

  template <int Radix, class F>
  CYCLOTOME_INLINE void each_point(Lanes& lanes, int index, F const& f) const {
    int const* const own_offsets = row_offsets + depth_of(index) * Radix * kMaxStride;
    Value* const first = corner(index);
    lanes.each_value<Radix>([&](Lane lane, int p) {
      int const column = matrix.column_offset(2 * radix.line_of(lane.group) + (lane.member & 1));
      int const* const offsets = device::as_base(own_offsets + radix.first_point(lane));
      f(lane, p, device::as_base(first + column) + offsets[p * kMaxStride]);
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
