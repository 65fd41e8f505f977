// The transform over complex doubles: how it weighs digits, and gets integers back.
#pragma once

#include <bit>
#include <cmath>

#include "cyclotome/device/portability.hpp"
#include "cyclotome/field/integers.hpp"
#include "mersenne/radices.hpp"

namespace cyclotome::mersenne {

struct Fp64Ring {
  using Radices = Fp64Radices;
  using Digit = i32;
  using Integer = double;                    ///< a digit or a carry, while a lane holds it
  static constexpr Integer kNothing = -0.0;  ///< adding this zero is no operation

  struct Weight {
    double forward;
    double inverse;
  };

  /// The high words of the largest magnitudes.
  struct Worst {
    i32 roundoff = 0;
    i32 size = 0;
  };
  static CYCLOTOME_INLINE i32 summary(Worst const& worst) {
    return device::larger(worst.roundoff, worst.size - (51 << 20));
  }

  static Weight weight(int phase, int words) {
    long double const forward = std::exp2(static_cast<long double>(phase) / words);
    return {static_cast<double>(forward), static_cast<double>(1 / forward)};
  }

  static CYCLOTOME_INLINE Weight compose(Weight const& a, Weight const& b, int wraps) {
    return {doubled(a.forward * b.forward, -wraps), doubled(a.inverse * b.inverse, wraps)};
  }

  static CYCLOTOME_INLINE void weigh(Integer digit, Weight const& weight, double& word) {
    word = digit * weight.forward;
  }

  /// Takes `width` bits off `carry` as a balanced digit.
  static CYCLOTOME_INLINE Integer take_digit(Integer& carry, int width) {
    double const sum = carry;
    carry = std::fma(sum, doubled(1, -width), kRounder) - kRounder;
    return std::fma(-carry, doubled(1, width), sum);
  }

  /// First adds the word's coefficient to `carry`. `worst` grows with the margin; see `margin`.
  static CYCLOTOME_INLINE Integer take_digit(Integer& carry, int width, Worst& worst,
                                             Weight const& weight, double word) {
    double const nearest = std::fma(word, weight.inverse, kRounder) - kRounder;
    double const roundoff = std::fma(word, weight.inverse, -nearest);
    // A coefficient near 2^51 shows no roundoff, and outgrows the rounder, so its size counts too.
    worst = {larger_magnitude(worst.roundoff, roundoff), larger_magnitude(worst.size, nearest)};
    carry += nearest;
    return take_digit(carry, width);
  }

  /// Unlike a cast, this is defined for what a squaring past its margin leaves.
  static CYCLOTOME_INLINE Digit stored(Integer digit) {
    return static_cast<Digit>(std::bit_cast<u64>(digit + kRounder));
  }

  static double margin(i32 worst) { return std::bit_cast<double>(static_cast<u64>(worst) << 32); }

 private:
  /// Adding 1.5 * 2^52 leaves the nearest integer in the low 51 bits.
  static constexpr double kRounder = 0x1.8p52;

  /// x * 2^times, by one 32-bit addition.
  static CYCLOTOME_INLINE double doubled(double x, int times) {
#ifdef __CUDA_ARCH__
    return __hiloint2double(__double2hiint(x) + times * (1 << 20), __double2loint(x));
#else
    return std::bit_cast<double>(std::bit_cast<i64>(x) + (i64{times} << 52));
#endif
  }

  /// The high word of |x| orders as |x| does, and puts NaN above all. As a float it does so too.
  static CYCLOTOME_INLINE i32 larger_magnitude(i32 worst, double x) {
#if __CUDA_ARCH__ >= 800
    float larger;
    asm("max.NaN.f32 %0, %1, %2;"
        : "=f"(larger)
        : "f"(__int_as_float(worst)), "f"(fabsf(__int_as_float(__double2hiint(x)))));
    return __float_as_int(larger);
#else
    return device::larger(worst, static_cast<i32>(std::bit_cast<u64>(x) >> 32) & 0x7fffffff);
#endif
  }
};

}  // namespace cyclotome::mersenne
