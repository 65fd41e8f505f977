// Gallant, Lambert and Vanstone's multiplication: k = k1 + k2 * lambda, with both halves short, and
// lambda * P nearly free. It is right only for points of G1.
#pragma once

#include "cyclotome/curve/g1.hpp"

namespace cyclotome::curve {

/// A signed number of under 127 bits.
class HalfScalar {
 public:
  static constexpr int kBits = 128;

  HalfScalar() = default;
  CYCLOTOME_INLINE HalfScalar(u128 magnitude, bool negative)
      : bits_(magnitude | (negative ? kSign : 0)) {}

  [[nodiscard]] CYCLOTOME_INLINE u128 magnitude() const { return bits_ & ~kSign; }
  [[nodiscard]] CYCLOTOME_INLINE bool is_negative() const { return (bits_ & kSign) != 0; }

  /// Booth's digit of the given width, at most 2^(width - 1) in size. Those of the windows that
  /// cover kBits sum to the number.
  [[nodiscard]] CYCLOTOME_INLINE int digit(int window, int width) const {
    u32 const with_bit_below =
        static_cast<u32>(magnitude() << 1 >> window * width) & ((2U << width) - 1);
    int const digit = static_cast<int>((with_bit_below + 1) >> 1) -
                      static_cast<int>(with_bit_below >> width << width);
    return is_negative() ? -digit : digit;
  }

 private:
  static constexpr u128 kSign = u128{1} << 127;
  u128 bits_;
};

struct SplitScalar {
  HalfScalar half[2];  ///< k1 and k2

  /// r = lambda^2 + lambda + 1, so with |k| <= r / 2 both halves are within lambda / 2 + 1.
  static CYCLOTOME_INLINE SplitScalar of(Fr const& k) {
    using Half = field::Limbs<field::NativeWord, 128 / field::kWordBits<field::NativeWord>>;
    constexpr u128 kLambda = u128{kCurveParameter} * kCurveParameter - 1;
    constexpr u128 kReciprocal =
        u128{0x5f1afb3c7807eab7} << 64 | 0x58fdb948bdb3fb8c;  // 2^254 / lambda

    bool const negative = is_in_upper_half(k);
    Fr::Value remainder = (negative ? -k : k).plain();
    // Barrett's estimate, which is at most 2 too low.
    u128 const top = remainder.high_128_bits() << 2 | remainder.low_128_bits() >> 126;
    u128 quotient = full_product(Half::of(top), Half::of(kReciprocal)).high_128_bits();
    subtract_from(remainder, full_product(Half::of(quotient), Half::of(kLambda)));
    for (; !(remainder < Fr::Value::of(kLambda)); ++quotient)
      subtract_from(remainder, Fr::Value::of(kLambda));

    u128 const rest = remainder.low_128_bits();
    bool const rounds_up = rest > kLambda / 2;
    return {{{rounds_up ? kLambda - rest : rest, negative != rounds_up},
             {quotient + (rounds_up ? 1 : 0), negative}}};
  }
};

/// A scalar's chain of doublings and additions, worked out once for many points: both halves in
/// signed odd digits, of which one in six or so is not zero.
class Multiplier {
 public:
  Multiplier() = default;
  CYCLOTOME_INLINE explicit Multiplier(Fr const& k) {
    SplitScalar const split = SplitScalar::of(k);
    for (int half = 0; half < 2; ++half) {
      u128 rest = split.half[half].magnitude();
      for (int place = 0; place < HalfScalar::kBits; ++place, rest >>= 1) {
        int const digit =
            (rest & 1) == 0
                ? 0
                : static_cast<int>((rest + kDigitBound) % (2 * kDigitBound)) - kDigitBound;
        digits_[place][half] =
            static_cast<std::int8_t>(split.half[half].is_negative() ? -digit : digit);
        rest -= digit;
      }
    }
  }

  /// About 1,550 products. A fourth root of unity is z * z^2, with z of 64 bits, and takes 650.
  friend CYCLOTOME_INLINE G1 operator*(G1 const& point, Multiplier const& k) {
    if (point.is_infinity()) return point;
    Affine multiples[kOddMultiples];
    Fp const shared_z = odd_multiples(point, multiples);
    G1 sum{};
    CYCLOTOME_ROLLED
    for (int step = 2 * HalfScalar::kBits - 1; step >= 0; --step) {
      if (step % 2 == 1 && !sum.is_infinity()) sum = sum.doubled();
      int const digit =
          k.digits_[step / 2][step % 2];  // NOLINT(bugprone-signed-char-misuse): it is a number
      if (digit == 0) continue;
      Affine term = multiples[(digit < 0 ? -digit : digit) / 2];
      if (step % 2 == 1) term.x = term.x * beta();
      sum = sum + (digit < 0 ? -term : term);
    }
    return {sum.x, sum.y, sum.z * shared_z};
  }

 private:
  static constexpr int kDigitBound = 16;
  static constexpr int kOddMultiples = kDigitBound / 2;

  /// P, 3P ... 15P over one z, which is returned. They are then affine points of an isomorphic
  /// curve, so the cheaper addition serves without an inversion.
  static CYCLOTOME_INLINE Fp odd_multiples(G1 const& point, Affine* multiples) {
    G1 const twice = point.doubled();
    Affine const step{twice.x, twice.y};
    Affine const first = point.rescaled(twice.z);
    // Each addition multiplies z by its run, which is kept to bring the earlier ones into line.
    G1 sum{first.x, first.y, point.z};
    Fp runs[kOddMultiples - 1];
    CYCLOTOME_ROLLED
    for (int i = 0; i + 1 < kOddMultiples; ++i) {
      multiples[i] = {sum.x, sum.y};
      Affine const aligned = G1::of(step).rescaled(sum.z);
      runs[i] = aligned.x - sum.x;
      sum = sum.plus_with_same_z(aligned);
    }
    multiples[kOddMultiples - 1] = {sum.x, sum.y};
    Fp factor = Fp::one();
    CYCLOTOME_ROLLED
    for (int i = kOddMultiples - 2; i >= 0; --i) {
      factor = factor * runs[i];
      multiples[i] = G1::of(multiples[i]).rescaled(factor);
    }
    return sum.z * twice.z;
  }

  std::int8_t digits_[HalfScalar::kBits][2];
};

CYCLOTOME_INLINE G1 operator*(G1 const& point, Fr const& k) { return point * Multiplier(k); }

}  // namespace cyclotome::curve
