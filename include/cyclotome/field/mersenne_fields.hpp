// The prime fields of order 2^31 - 1 and 2^61 - 1, where doubling is a rotation of bits.
//
// Sums are lazy. A product takes and gives *reduced* values. `reduced` and `times_sqrt_half` take
// a sum of up to four reduced values, at most two of them subtracted.
#pragma once

#include "cyclotome/device/portability.hpp"
#include "cyclotome/field/carry_chain.hpp"
#include "cyclotome/field/integers.hpp"

namespace cyclotome::field {

/// Always reduced: `bits` lies in [0, q], where q is a second form of 0.
struct M31 {
  static constexpr int kBits = 31;
  static constexpr u32 kPrime = (u32{1} << kBits) - 1;
  u32 bits;

  /// Needs |value| < 2^61.
  static CYCLOTOME_INLINE constexpr M31 of(i64 value) {
    return M31{static_cast<u32>(value) & kPrime} + from_signed(static_cast<u32>(value >> kBits));
  }

  friend CYCLOTOME_INLINE constexpr M31 operator+(M31 a, M31 b) { return folded(a.bits + b.bits); }
  friend CYCLOTOME_INLINE constexpr M31 operator-(M31 a, M31 b) {
    return from_signed(a.bits - b.bits);
  }
  friend CYCLOTOME_INLINE constexpr M31 operator-(M31 a) { return {a.bits ^ kPrime}; }
  friend CYCLOTOME_INLINE constexpr M31 reduced(M31 a) { return a; }
  friend CYCLOTOME_INLINE constexpr M31 negated_if(M31 a, u32 bit) {
    return {a.bits ^ bit * kPrime};
  }

  /// a * b + c * d
  friend CYCLOTOME_INLINE constexpr M31 dot(M31 a, M31 b, M31 c, M31 d) {
    u64 const sum = u64{a.bits} * b.bits + u64{c.bits} * d.bits;  // at most 2q^2
    return M31{static_cast<u32>(sum) & kPrime} + folded(static_cast<u32>(sum >> kBits));
  }
  friend CYCLOTOME_INLINE constexpr M31 cross(M31 a, M31 b, M31 c, M31 d) {
    return dot(a, b, c, -d);
  }
  friend CYCLOTOME_INLINE constexpr M31 operator*(M31 a, M31 b) {
    u64 const product = u64{a.bits} * b.bits;
    return M31{static_cast<u32>(product) & kPrime} + M31{static_cast<u32>(product >> kBits)};
  }

  /// a * 2^shift, for a shift in [0, 31].
  friend CYCLOTOME_INLINE constexpr M31 rotated(M31 a, int shift) {
    return {(a.bits << shift & kPrime) | a.bits >> (kBits - shift)};
  }
  friend CYCLOTOME_INLINE constexpr M31 times_sqrt_half(M31 a) { return rotated(a, 15); }
  friend CYCLOTOME_INLINE constexpr M31 quartered(M31 a) { return rotated(a, kBits - 2); }

 private:
  /// From [0, 2q].
  static CYCLOTOME_INLINE constexpr M31 folded(u32 value) {
    return {device::smaller(value, value - kPrime)};
  }
  /// From [-q, q], in two's complement.
  static CYCLOTOME_INLINE constexpr M31 from_signed(u32 value) {
    return {device::smaller(value, value + kPrime)};
  }
};

/// Reduced means that `bits` is at most q + 2^34. A lazy sum wraps modulo 2^64.
struct M61 {
  static constexpr int kBits = 61;
  static constexpr u64 kPrime = (u64{1} << kBits) - 1;
  u64 bits;

  /// Needs |value| < 2^61. The result is at most q.
  static CYCLOTOME_INLINE constexpr M61 of(i64 value) {
    return {static_cast<u64>(value + (value >> 63)) & kPrime};
  }

  friend CYCLOTOME_INLINE constexpr M61 operator+(M61 a, M61 b) { return {a.bits + b.bits}; }
  friend CYCLOTOME_INLINE constexpr M61 operator-(M61 a, M61 b) { return {a.bits - b.bits}; }
  friend CYCLOTOME_INLINE constexpr M61 operator-(M61 a) { return {0 - a.bits}; }
  friend CYCLOTOME_INLINE constexpr M61 reduced(M61 a) { return folded(a.bits + kBias); }
  /// Takes and gives a reduced value.
  friend CYCLOTOME_INLINE constexpr M61 negated_if(M61 a, u32 bit) {
    return reduced(M61{(a.bits ^ (0 - u64{bit})) + bit});
  }

  /// a * b + c * d
  friend CYCLOTOME_INLINE constexpr M61 dot(M61 a, M61 b, M61 c, M61 d) {
#ifdef __CUDA_ARCH__
    if (!std::is_constant_evaluated()) return sum_of_products<2>({a, c}, {b, d});
#endif
    // From halves of 31 and 30 bits, so that no partial sum carries: 2^62 = 2.
    u64 const ends = times(a.low(), b.low()) + times(c.low(), d.low()) +
                     times(a.high(), 2 * b.high()) + times(c.high(), 2 * d.high());
    u64 const middle = times(a.low(), b.high()) + times(a.high(), b.low()) +
                       times(c.low(), d.high()) + times(c.high(), d.low());
    return folded(ends + rotated(M61{middle}, 31).bits);  // about 6 * 2^61 + 2^61
  }
  /// a * b - c * d
  friend CYCLOTOME_INLINE constexpr M61 cross(M61 a, M61 b, M61 c, M61 d) {
#ifdef __CUDA_ARCH__
    if (!std::is_constant_evaluated())
      return sum_of_products<2>({a, c}, {b, {2 * kPrime - d.bits}});
#endif
    return dot(a, b, c, reduced(-d));
  }
  friend CYCLOTOME_INLINE constexpr M61 operator*(M61 a, M61 b) {
#ifdef __CUDA_ARCH__
    if (!std::is_constant_evaluated()) return sum_of_products<1>({a}, {b});
#endif
    return dot(a, b, M61{0}, M61{0});
  }

  /// a * 2^shift, for a shift in [0, 61]. At most q + (a >> (61 - shift)), and at most q if a is.
  friend CYCLOTOME_INLINE constexpr M61 rotated(M61 a, int shift) {
    return {(a.bits << shift & kPrime) + (a.bits >> (kBits - shift))};
  }
  friend CYCLOTOME_INLINE constexpr M61 times_sqrt_half(M61 a) {
    return rotated(M61{a.bits + kBias}, 30);
  }
  /// Takes and gives a reduced value.
  friend CYCLOTOME_INLINE constexpr M61 quartered(M61 a) { return rotated(a, kBits - 2); }

  /// A GPU's form of `dot`, from halves of 32 bits: carries cost it nothing. One factor may reach
  /// 2^62.
  template <int Terms>
  static CYCLOTOME_INLINE constexpr M61 sum_of_products(M61 const (&a)[Terms],
                                                        M61 const (&b)[Terms]) {
    u32 sum[4]{};
    u32 middle[2]{};
    CYCLOTOME_UNROLL
    for (int i = 0; i < Terms; ++i) {
      u32 const x[]{static_cast<u32>(a[i].bits), static_cast<u32>(a[i].bits >> 32)};
      u32 const y[]{static_cast<u32>(b[i].bits), static_cast<u32>(b[i].bits >> 32)};
      CarryChain<u32>{}.multiply_add(x[0], y[1], middle[0], middle[1]);
      CarryChain<u32>{}.multiply_add(x[1], y[0], middle[0], middle[1]);
      CarryChain<u32> ends;
      ends.multiply_add(x[0], y[0], sum[0], sum[1]);
      ends.multiply_add(x[1], y[1], sum[2], sum[3]);
    }
    CarryChain<u32> whole;
    sum[1] = whole.add(sum[1], middle[0]);
    sum[2] = whole.add(sum[2], middle[1]);
    sum[3] = whole.add(sum[3], 0);
    auto const joined = [&](int i) { return u64{sum[i + 1]} << 32 | sum[i]; };
    u64 const high =
        u64{static_cast<u32>(joined(2) >> 29)} << 32 | static_cast<u32>(joined(1) >> 29);
    return folded((joined(0) & kPrime) + high);
  }

 private:
  /// Lifts a lazy sum, which lies within about [-2q, 4q], into [0, 2^64).
  static constexpr u64 kBias = 3 * kPrime;

  static CYCLOTOME_INLINE constexpr M61 folded(u64 value) {
    return {(value & kPrime) + (value >> kBits)};
  }
  static CYCLOTOME_INLINE constexpr u64 times(u32 a, u32 b) { return u64{a} * b; }
  [[nodiscard]] CYCLOTOME_INLINE constexpr u32 low() const {
    return static_cast<u32>(bits) & M31::kPrime;
  }
  [[nodiscard]] CYCLOTOME_INLINE constexpr u32 high() const { return static_cast<u32>(bits >> 31); }
};

}  // namespace cyclotome::field
