// The exact transform over GF(M61^2) and GF(M31^2), joined by the Chinese remainder theorem.
#pragma once

#include <cmath>

#include "cyclotome/field/mersenne_fields.hpp"
#include "mersenne/radices.hpp"

namespace cyclotome::mersenne {

struct NttRing {
  using M31 = field::M31;
  using M61 = field::M61;
  using Radices = NttRadices;
  using Digit = i64;
  using Integer = i64;
  static constexpr Integer kNothing = 0;

  /// Modulo 2^m - 1 the number 2 has order m, so every root of 2 is a power of 2.
  struct Weight {
    int shift61;
    int shift31;
  };

  using Worst = i32;
  static CYCLOTOME_INLINE i32 summary(Worst worst) { return worst; }

  static Weight weight(int phase, int words) {
    auto const shift = [&](int bits) {
      int solution = 0;
      while ((i64{solution} * words - phase) % bits != 0) ++solution;
      return solution;
    };
    return {shift(M61::kBits), shift(M31::kBits)};
  }

  static CYCLOTOME_INLINE Weight compose(Weight const& a, Weight const& b, int wraps) {
    return {sum_of_shifts<M61::kBits>(a.shift61, b.shift61, wraps),
            sum_of_shifts<M31::kBits>(a.shift31, b.shift31, wraps)};
  }

  static CYCLOTOME_INLINE void weigh(Digit digit, Weight const& weight, M61& word) {
    word = rotated(M61::of(digit), weight.shift61);
  }
  static CYCLOTOME_INLINE void weigh(Digit digit, Weight const& weight, M31& word) {
    word = rotated(M31::of(digit), weight.shift31);
  }

  /// Takes `width` bits off `carry` as a balanced digit.
  static CYCLOTOME_INLINE Integer take_digit(Integer& carry, int width) {
    i64 const half = i64{1} << (width - 1);
    i64 const sum = carry + half;
    carry = sum >> width;
    return (sum & (2 * half - 1)) - half;
  }

  static CYCLOTOME_INLINE Digit stored(Integer digit) { return digit; }

  /// Adds the word's coefficient to `carry`, and takes `width` bits off that as a balanced digit.
  /// `worst` grows with the margin; see `margin`.
  static CYCLOTOME_INLINE Digit take_digit(i64& carry, int width, i32& worst, Weight const& weight,
                                           M61 word61, M31 word31) {
    // The coefficient is r31 + (2^31 - 1) * y, where y = (r61 - r31) * (2^31 + 1) mod M61, signed.
    u32 const r31 = rotated(word31, M31::kBits - weight.shift31).bits;
    M61 const difference = reduced(rotated(word61, M61::kBits - weight.shift61) - M61{r31});
    u64 const unsigned_y = reduced(difference + rotated(difference, 31)).bits;
    auto const y =
        static_cast<i64>(unsigned_y > M61::kPrime / 2 ? unsigned_y - M61::kPrime : unsigned_y);
    worst = device::larger(worst, std::abs(static_cast<i32>(y >> 30)));

    // The sum is high * 2^31 + low, with 0 <= low < 2^31.
    i64 const half = i64{1} << (width - 1);
    i64 const rest = carry + half + r31 - y;
    i64 const high = y + (rest >> 31);
    i64 const bottom = high << 31 | (rest & M31::kPrime);
    // Below 31 bits a word, the coefficient is under 2^(2 * width + 28), so this shift loses
    // nothing.
    i64 const narrow_carry = high << device::larger(31 - width, 0) | (rest & M31::kPrime) >> width;
    carry = narrow_carry >> device::larger(width - 31, 0);
    return (bottom & (2 * half - 1)) - half;
  }

  static double margin(i32 worst) { return std::ldexp(worst, -31); }

 private:
  /// Shifts lie in [0, Bits), and a wrap halves the weight.
  template <int Bits>
  static CYCLOTOME_INLINE int sum_of_shifts(int a, int b, int wraps) {
    u32 const sum = a + b + wraps * (Bits - 1);
    u32 const once = device::smaller(sum, sum - Bits);
    return static_cast<int>(device::smaller(once, once - Bits));
  }
};

}  // namespace cyclotome::mersenne
