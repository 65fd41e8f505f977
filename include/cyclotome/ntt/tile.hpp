// A team's transforms of length Outer * M * 8, in three steps that each stay in registers.
//
// The tile is a cube of Outer x 16 x 16 values. In each step a lane holds one axis:
//
//   step     a lane holds    lane.group   lane.member   transforms
//   outer    p < Outer       b            s             one of Outer points
//   middle   b < 16          p            s             16 / M of M points
//   inner    s < 16          p            b             two of 8 points
//
// M is 1, 2, 4, 8 or 16, chosen at run time, so one kernel serves five lengths. The tile holds
// 16 / M *lines* of two *twins* each, where b = M * line + m and s = 2 * t + twin. Twins share
// their twiddles. Outside, a value is point 8M * p + 8m + t of its twin; inside, p + Outer * (m + M
// * t). Twiddles stand before each step on the way in, and the way out is the transpose.
#pragma once

#include "cyclotome/device/lanes.hpp"
#include "cyclotome/device/memory.hpp"
#include "cyclotome/ntt/butterflies.hpp"

namespace cyclotome::ntt {

using device::Lane;
using device::Lanes;

inline constexpr int kAxis = 16;
inline constexpr int kInnerRadix = 8;

/// A table of roots on the device. `inverse` may be null where conjugating inverts.
template <class Scalar>
struct Twiddles {
  Complex<Scalar> const* forward;
  Complex<Scalar> const* inverse;

  template <Direction D>
  [[nodiscard]] CYCLOTOME_INLINE Complex<Scalar> at(int i) const {
    if constexpr (D == Direction::forward) {
      return {forward[i].re, forward[i].im};
    } else if constexpr (field::Roots<Scalar>::kConjugateInverts) {
      return {forward[i].re, -forward[i].im};
    } else {
      return {inverse[i].re, inverse[i].im};
    }
  }
};

/// The middle radix M, and what follows from it.
struct MiddleRadix {
  int log;

  [[nodiscard]] CYCLOTOME_INLINE int size() const { return 1 << log; }
  [[nodiscard]] CYCLOTOME_INLINE int lines() const { return kAxis >> log; }
  [[nodiscard]] CYCLOTOME_INLINE int line_of(int b) const { return b >> log; }
  [[nodiscard]] CYCLOTOME_INLINE int digit_of(int b) const { return b & (size() - 1); }
  /// In the outer step, a lane's value p is point first_point + p * point_stride.
  [[nodiscard]] CYCLOTOME_INLINE int first_point(Lane lane) const {
    return kInnerRadix * digit_of(lane.group) + (lane.member >> 1);
  }
  [[nodiscard]] CYCLOTOME_INLINE int point_stride() const { return kInnerRadix << log; }
};

/// 17 keeps all three steps free of a GPU's bank conflicts; 16 lets a CPU transpose by shuffles.
inline constexpr int kTilePitch = device::kGpuScratch ? kAxis + 1 : kAxis;
inline constexpr int kTileCells = kAxis * kAxis * kTilePitch;
/// Otherwise real and imaginary parts cross scratch in turn, which halves it.
template <class Scalar>
inline constexpr bool kCrossesWhole =
    sizeof(Complex<Scalar>) * kTileCells < device::kMaxScratchBytes;
template <class Scalar>
inline constexpr int kTileScratchBytes =
    (kCrossesWhole<Scalar> ? 2 : 1) * sizeof(Scalar) * kTileCells;

template <class Scalar, int Outer>
class Tile {
 public:
  using Value = Complex<Scalar>;

  [[nodiscard]] CYCLOTOME_INLINE Value get(Lane lane, int i) const {
    return {Scalar{re_(lane, i)}, Scalar{im_(lane, i)}};
  }
  CYCLOTOME_INLINE void set(Lane lane, int i, Value const& value) {
    re_(lane, i) = field::word_of(value.re);
    im_(lane, i) = field::word_of(value.im);
  }
  CYCLOTOME_INLINE void store(Lane lane, int i, Value& point) const {
    if constexpr (device::kIsGpu) {
      device::write_streamed(&point, get(lane, i));
    } else {
      field::word_of(point.re) = re_(lane, i);
      field::word_of(point.im) = im_(lane, i);
    }
  }

  /// Runs f(lane, values) on each lane's values, in the outer step's arrangement.
  template <class F>
  CYCLOTOME_INLINE void update_outer(Lanes& lanes, F const& f) {
    update<kAxis, Outer>(lanes, f);
  }
  /// Runs f(lane, values) on each lane's values, in the middle or inner step's arrangement.
  template <class F>
  CYCLOTOME_INLINE void update_inner(Lanes& lanes, F const& f) {
    update<Outer, kAxis>(lanes, f);
  }

  /// From just after the outer step to the end of the inner one. middle(lane, b) and
  /// inner(lane, t) give the twiddles. Scratch must be free: no lane still reads it.
  template <Direction D, class Middle, class Inner>
  CYCLOTOME_INLINE void inward(Lanes& lanes, MiddleRadix radix, Middle const& middle,
                               Inner const& inner) {
    exchange<Step::outer, Step::middle>(lanes);
    middle_step<D, true>(lanes, radix, middle);
    exchange<Step::middle, Step::inner>(lanes);
    update_inner(lanes, [&](Lane lane, Value* v) {
      twiddle_twins(lane, v, inner);
      dft<D, kInnerRadix, 2>(v);
      dft<D, kInnerRadix, 2>(v + 1);
    });
  }

  /// From the start of the inner step to just before the outer one. Scratch must be free, or last
  /// used by `inward` on the same scalar.
  template <Direction D, class Middle, class Inner>
  CYCLOTOME_INLINE void outward(Lanes& lanes, MiddleRadix radix, Middle const& middle,
                                Inner const& inner) {
    update_inner(lanes, [&](Lane lane, Value* v) {
      dft<D, kInnerRadix, 2>(v);
      dft<D, kInnerRadix, 2>(v + 1);
      twiddle_twins(lane, v, inner);
    });
    exchange<Step::inner, Step::middle>(lanes);
    middle_step<D, false>(lanes, radix, middle);
    exchange<Step::middle, Step::outer>(lanes);
  }

 private:
  enum class Step { outer, middle, inner };
  using Word = field::WordOf<Scalar>;
  using Part = device::PerLane<Word, kAxis>;

  template <int Groups, int Count, class F>
  CYCLOTOME_INLINE void update(Lanes& lanes, F const& f) {
    lanes.each<Groups>([&](Lane lane) {
      Value v[kAxis];
      CYCLOTOME_UNROLL
      for (int i = 0; i < Count; ++i) v[i] = get(lane, i);
      f(lane, v);
      CYCLOTOME_UNROLL
      for (int i = 0; i < Count; ++i) set(lane, i, v[i]);
    });
  }

  template <class Inner>
  static CYCLOTOME_INLINE void twiddle_twins(Lane lane, Value* v, Inner const& inner) {
    CYCLOTOME_UNROLL
    for (int t = 1; t < kInnerRadix; ++t) {
      Value const twiddle = inner(lane, t);
      v[2 * t] = v[2 * t] * twiddle;
      v[2 * t + 1] = v[2 * t + 1] * twiddle;
    }
  }

  template <Direction D, bool Inward, class Middle>
  CYCLOTOME_INLINE void middle_step(Lanes& lanes, MiddleRadix radix, Middle const& middle) {
    device::unrolled<5, 1>([&](auto log) {
      constexpr int kRadix = 1 << decltype(log)::value;
      if (radix.size() != kRadix) return;
      update_inner(lanes, [&](Lane lane, Value* v) {
        CYCLOTOME_UNROLL
        for (int first = 0; first < kAxis; first += kRadix) {
          if constexpr (!Inward) dft<D, kRadix>(v + first);
          CYCLOTOME_UNROLL
          for (int m = 1; m < kRadix; ++m) v[first + m] = v[first + m] * middle(lane, first + m);
          if constexpr (Inward) dft<D, kRadix>(v + first);
        }
      });
    });
  }

  /// Runs f(lane, i, scratch cell) for each value that a lane holds in the given step.
  template <Step S, class F>
  static CYCLOTOME_INLINE void each_cell(Lanes& lanes, F const& f) {
    lanes.each<S == Step::outer ? kAxis : Outer>([&](Lane lane) {
      CYCLOTOME_UNROLL
      for (int i = 0; i < (S == Step::outer ? Outer : kAxis); ++i) {
        int const p = S == Step::outer ? i : lane.group;
        int const b = S == Step::outer ? lane.group : S == Step::middle ? i : lane.member;
        int const s = S == Step::inner ? i : lane.member;
        f(lane, i, (p * kAxis + b) * kTilePitch + s);
      }
    });
  }

  /// A lane first writes the very cells that it last read, so no barrier need come before.
  template <Step From, Step To>
  CYCLOTOME_INLINE void exchange(Lanes& lanes) {
    auto const put = [&](Part const& part, int plane) {
      each_cell<From>(
          lanes, [&](Lane lane, int i, int cell) { lanes.write(plane + cell, part(lane, i)); });
    };
    auto const take = [&](Part& part, int plane) {
      each_cell<To>(lanes, [&](Lane lane, int i, int cell) {
        part(lane, i) = lanes.read<Word>(plane + cell);
      });
    };
    auto const barrier = [&] {
      if constexpr (From == Step::outer || To == Step::outer) {
        lanes.team_barrier();
      } else {
        lanes.group_barrier();
      }
    };
    if constexpr (kCrossesWhole<Scalar> && device::kGpuScratch) {
      each_cell<From>(lanes, [&](Lane lane, int i, int cell) { lanes.write(cell, get(lane, i)); });
      barrier();
      each_cell<To>(lanes,
                    [&](Lane lane, int i, int cell) { set(lane, i, lanes.read<Value>(cell)); });
    } else if constexpr (kCrossesWhole<Scalar>) {
      // A CPU vectorises each part by itself.
      put(re_, 0);
      put(im_, kTileCells);
      barrier();
      take(re_, 0);
      take(im_, kTileCells);
    } else {
      put(re_, 0);
      barrier();
      take(re_, 0);
      barrier();
      put(im_, 0);
      barrier();
      take(im_, 0);
    }
  }

  Part re_;
  Part im_;
};

}  // namespace cyclotome::ntt
