// The row pass: transforms pairs of mirrored rows, squares them point by point, and transforms
// back.
//
// A pair is a line of the tile. Its second row is conjugated on the way in and out, so that both
// take the same twiddles, and each point Z meets U, its mirror's conjugate, in the same lane. A row
// that is its own mirror is simply read twice. Row f holds the frequencies f + rows * k.
#pragma once

#include "mersenne/matrix.hpp"

namespace cyclotome::mersenne {

enum class RowMode {
  idle,
  square,
  keep_spectrum,  ///< stops halfway, and saves the spectrum for `multiply`
  multiply,
};

template <class Scalar>
struct RowOrder {
  RowMode mode = RowMode::idle;
  /// With a mask of 0, all teams read one tile of the subtrahend.
  int subtrahend_mask = 0;
  Complex<Scalar>* spectrum = nullptr;
  Complex<Scalar> const* subtrahend = nullptr;  ///< `multiply` takes this from the spectrum
};

template <class Scalar>
struct RowPass {
  using Order = RowOrder<Scalar>;
  using Value = Complex<Scalar>;
  using Tile = ntt::Tile<Scalar, kAxis>;
  static constexpr int kScratchBytes = ntt::kTileScratchBytes<Scalar>;
  static constexpr int kResidentTeams = 2;
  static constexpr int kTileSize = kAxis * device::kLanes;
  static constexpr int kInnerTwiddles = kInnerRadix - 1;

  Matrix<Scalar> matrix;
  ntt::MiddleRadix radix;
  int teams;
  int self_paired;
  ntt::Twiddles<Scalar> outer;         ///< [pair][p]
  ntt::Twiddles<Scalar> middle;        ///< [team][p][b]
  ntt::Twiddles<Scalar> inner_of_row;  ///< [team][t - 1][b]
  ntt::Twiddles<Scalar> inner;         ///< [t - 1][lane]
  int zero = 0;

  static RowPass make(Shape const& shape, RowPairs const& pairs, Matrix<Scalar> const& matrix,
                      TwiddleMaker<Scalar> const& twiddles) {
    ntt::MiddleRadix const radix{shape.row_log()};
    int const teams = pairs.size() / radix.lines();
    i64 const rows = shape.rows();
    auto const frequency = [&](int pair) -> i64 { return pairs.frequency(pair); };
    auto const frequency_at = [&](int team, int b) {
      return frequency(team * radix.lines() + radix.line_of(b));
    };
    auto const outer_power = [&](int i) {
      return frequency(i / kAxis) * radix.point_stride() * (i % kAxis);
    };
    auto const middle_power = [&](int i) {
      int const b = i % kAxis;
      return (frequency_at(i / device::kLanes, b) + rows * (i / kAxis % kAxis)) * kInnerRadix *
             radix.digit_of(b);
    };
    auto const row_power = [&](int i) {
      return frequency_at(i / kAxis / kInnerTwiddles, i % kAxis) * (i / kAxis % kInnerTwiddles + 1);
    };
    return {matrix,
            radix,
            teams,
            shape.has_middle_pass() ? 0 : pairs.self_paired(),
            twiddles.table_with_scaled_inverse(teams * radix.lines() * kAxis, outer_power),
            twiddles.table(teams * device::kLanes, middle_power),
            twiddles.table(teams * kInnerTwiddles * kAxis, row_power),
            twiddles.inner_table(kAxis, radix)};
  }

  [[nodiscard]] CYCLOTOME_INLINE int teams_for(Order const& order) const {
    return order.mode == RowMode::idle ? 0 : teams;
  }

  CYCLOTOME_INLINE void operator()(Lanes& lanes, Order const& order) const {
    int const team = lanes.team();
    Tile tile;
    load(lanes, tile);
    tile.update_outer(lanes, [&](Lane lane, Value* v) {
      conjugate_if(lane.member & 1, v);
      CYCLOTOME_UNROLL
      for (int p = 1; p < kAxis; ++p)
        v[p] = v[p] * outer.template at<Direction::forward>(pair_of(team, lane) * kAxis + p);
      ntt::dft<Direction::forward, kAxis>(v);
    });
    tile.template inward<Direction::forward>(lanes, radix, middle_twiddle<Direction::forward>(team),
                                             inner_twiddle<Direction::forward>(team));
    if (device::kIsRoomy && team + kTilesAhead < teams) prefetch(lanes, team + kTilesAhead);
    if (order.mode == RowMode::keep_spectrum) {
      lanes.each_value<kAxis>([&](Lane lane, int s) {
        tile.store(lane, s, order.spectrum[spectrum_index(team, lane, s)]);
      });
      return;
    }
    if (order.mode == RowMode::square) {
      pointwise(lanes, tile, [](Lane /*lane*/, int /*s*/, Value const& z, Value const& u) {
        return Products{squared(z), squared(u), squared(reduced(z - u))};
      });
    } else {
      lanes.forget(zero);
      pointwise(lanes, tile, [&](Lane lane, int s, Value const& z, Value const& u) {
        Value const other_z = operand(order, team, lane, s);
        Value const other_u = operand(order, team, lane, s + 1);
        return Products{z * other_z, u * other_u, reduced(z - u) * reduced(other_z - other_u)};
      });
    }
    lanes.forget(zero);
    int const same_team = team ^ zero;
    tile.template outward<Direction::inverse>(lanes, radix,
                                              middle_twiddle<Direction::inverse>(same_team),
                                              inner_twiddle<Direction::inverse>(same_team));
    tile.update_outer(lanes, [&](Lane lane, Value* v) {
      ntt::dft<Direction::inverse, kAxis>(v);
      Value const* const scaled = outer.inverse + pair_of(same_team, lane) * kAxis;
      v[0] = v[0] * scaled[0].re;
      CYCLOTOME_UNROLL
      for (int p = 1; p < kAxis; ++p) v[p] = v[p] * Value{scaled[p].re, scaled[p].im};
      conjugate_if(lane.member & 1, v);
    });
    lanes.each_value<kAxis>([&](Lane lane, int p) {
      tile.store(lane, p,
                 first_point(pair_of(same_team, lane), lane.member & 1, lane)[p * stride()]);
    });
  }

 private:
  struct Products {
    Value of_points;
    Value of_mirrors;
    Value of_differences;
  };

  [[nodiscard]] CYCLOTOME_INLINE int pair_of(int team, Lane lane) const {
    return team * radix.lines() + radix.line_of(lane.group);
  }
  [[nodiscard]] CYCLOTOME_INLINE Value* first_point(int pair, int side, Lane lane) const {
    return device::as_base(matrix.points + (matrix.offset_of(pair, side) +
                                            matrix.column_offset(radix.first_point(lane))));
  }
  [[nodiscard]] CYCLOTOME_INLINE int stride() const {
    return matrix.column_offset(radix.point_stride());
  }
  static CYCLOTOME_INLINE int spectrum_index(int team, Lane lane, int s) {
    return team * kTileSize + s * device::kLanes + lane.index();
  }

  static CYCLOTOME_INLINE Value operand(Order const& order, int team, Lane lane, int s) {
    return reduced(device::read_streamed(order.spectrum + spectrum_index(team, lane, s)) -
                   device::read_streamed(order.subtrahend +
                                         spectrum_index(team & order.subtrahend_mask, lane, s)));
  }

  CYCLOTOME_INLINE void load(Lanes& lanes, Tile& tile) const {
    int const team = lanes.team();
    lanes.each_value<kAxis>([&](Lane lane, int p) {
      int const pair = pair_of(team, lane);
      Value const* const first = first_point(pair, pair < self_paired ? 0 : lane.member & 1, lane);
      tile.set(lane, p, device::read_streamed(first + p * stride()));
    });
    if constexpr (device::kIsGpu) {
      // Only this team uses these twiddles, and it would wait for them halfway through.
      lanes.each([&](Lane lane) {
        device::prefetch(middle.forward + team * device::kLanes + lane.index());
        if (lane.group < kInnerTwiddles) {
          device::prefetch(inner_of_row.forward + team * kInnerTwiddles * kAxis + lane.index());
        }
      });
    }
  }

  CYCLOTOME_INLINE void prefetch(Lanes& lanes, int team) const {
    // Two teams that share a stretch each bring one half of it.
    int const first_pair = team * radix.lines();
    Value const* const first =
        matrix.points + (first_pair / 2 * matrix.pitch + first_pair % 2 * kTileSize);
    lanes.each_value<2>([&](Lane lane, int half) {
      device::prefetch(first +
                       (half * device::kLanes + lane.index()) * (kTileSize / 2 / device::kLanes));
    });
  }

  template <Direction D>
  [[nodiscard]] CYCLOTOME_INLINE auto middle_twiddle(int team) const {
    return [this, team](Lane lane, int b) {
      return middle.template at<D>((team * kAxis + lane.group) * kAxis + b);
    };
  }
  template <Direction D>
  [[nodiscard]] CYCLOTOME_INLINE auto inner_twiddle(int team) const {
    return [this, team](Lane lane, int t) {
      return inner_of_row.template at<D>((team * kInnerTwiddles + t - 1) * kAxis + lane.member) *
             inner.template at<D>((t - 1) * device::kLanes + lane.index());
    };
  }

  /// At frequency k, the product of packed words is Z * Z' - (1 + w^k) / 4 * (Z - U) * (Z' - U').
  template <class Multiply>
  CYCLOTOME_INLINE void pointwise(Lanes& lanes, Tile& tile, Multiply const& multiply) const {
    tile.update_inner(lanes, [&](Lane lane, Value* v) {
      using field::quartered;
      Value const root = inner_twiddle<Direction::forward>(lanes.team())(lane, 1);
      Value const quarter_root{quartered(root.re), quartered(root.im)};
      device::unrolled<kInnerRadix>([&](auto t) {
        constexpr int kPoint = 2 * decltype(t)::value;
        Value factor = ntt::times_root<Direction::forward, kInnerRadix, kPoint / 2>(quarter_root);
        factor.re = factor.re + quartered(Scalar{1});
        Products const products = multiply(lane, kPoint, v[kPoint], v[kPoint + 1]);
        Value const cross = products.of_differences * reduced(factor);
        v[kPoint] = reduced(products.of_points - cross);
        v[kPoint + 1] = reduced(products.of_mirrors - cross);
      });
    });
  }
};

}  // namespace cyclotome::mersenne
