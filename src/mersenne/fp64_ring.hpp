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
  static constexpr int kColumnTeams = 2;

  struct Weight {
    double forward;
    double inverse;
  };

  static Weight weight(int phase, int words) {
    long double const forward = std::exp2(static_cast<long double>(phase) / words);
    return {static_cast<double>(forward), static_cast<double>(1 / forward)};
  }

  static CYCLOTOME_INLINE Weight compose(Weight const& a, Weight const& b, bool wraps) {
    double const halved = a.forward / 2;
    double const doubled = a.inverse * 2;
    return {(wraps ? halved : a.forward) * b.forward, (wraps ? doubled : a.inverse) * b.inverse};
  }

  static CYCLOTOME_INLINE void weigh(Digit digit, Weight const& weight, double& word) {
    word = digit * weight.forward;
  }

  /// Adds the word's coefficient to `carry`, and takes `width` bits off that as a balanced digit.
  /// `worst` grows with the margin; see `margin`.
  static CYCLOTOME_INLINE Digit take_digit(i64& carry, int width, i32& worst, Weight const& weight,
                                           double word) {
    double const shifted = std::fma(word, weight.inverse, kRounder);
    double const nearest = shifted - kRounder;
    double const roundoff = std::fma(word, weight.inverse, -nearest);
    // A coefficient near 2^51 shows no roundoff, and outgrows the rounder, so its size counts too.
    worst =
        device::larger(worst, device::larger(magnitude(roundoff), magnitude(nearest) - (51 << 20)));

    i32 const half = 1 << (width - 1);
    u64 const sum = std::bit_cast<u64>(shifted) - std::bit_cast<u64>(kRounder) + carry + half;
    carry = static_cast<i64>(sum) >> width;
    return (static_cast<i32>(sum) & (2 * half - 1)) - half;
  }

  static double margin(i32 worst) { return std::bit_cast<double>(static_cast<u64>(worst) << 32); }

 private:
  /// Adding 1.5 * 2^52 leaves the nearest integer in the low 51 bits.
  static constexpr double kRounder = 0x1.8p52;

  /// The high word of |x|, which orders as |x| does and puts NaN above all.
  static CYCLOTOME_INLINE i32 magnitude(double x) {
    return static_cast<i32>(std::bit_cast<u64>(x) >> 32) & 0x7fffffff;
  }
};

}  // namespace cyclotome::mersenne
