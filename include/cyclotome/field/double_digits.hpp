// Products of 52-bit digits in FP64, after Emmart, Zheng and Weems. Two fused multiply-adds leave
// the product's halves in the low bits of two doubles, whose bits are then added as integers. On a
// data-centre GPU that has about twice the throughput of the integer multiplier.
#pragma once

#include <bit>
#include <cmath>

#include "cyclotome/device/portability.hpp"
#include "cyclotome/field/integers.hpp"

namespace cyclotome::field {

inline constexpr int kDigitBits = 52;
inline constexpr u64 kDigitMask = (u64{1} << kDigitBits) - 1;
/// A balanced digit is at most this in size, so that one factor of a product may be doubled.
inline constexpr u64 kHalfDigit = u64{1} << (kDigitBits - 1);

/// digit - less. Needs digit < 2^52 and less <= 2^52.
CYCLOTOME_INLINE double digit_to_double(u64 digit, double less = 0) {
  return std::bit_cast<double>(digit | std::bit_cast<u64>(0x1p52)) - (0x1p52 + less);
}
/// Needs it to be from 0 and below 2^52.
CYCLOTOME_INLINE u64 double_to_digit(double digit) {
  return std::bit_cast<u64>(digit + 0x1p52) & kDigitMask;
}

/// a * b = (high - kHighBias) * 2^52 + (low - kLowBias). Each half is below 2^52 in size.
struct DigitProduct {
  static constexpr u64 kLowBias = std::bit_cast<u64>(0x1p52) + (device::kIsGpu ? 0 : kHalfDigit);
  static constexpr u64 kHighBias = std::bit_cast<u64>(0x1.8p104);
  u64 low;
  u64 high;
};

/// Needs both to be whole and at most 2^52 in size, and their product at most 2^103.
CYCLOTOME_INLINE DigitProduct digit_product(double a, double b) {
#ifdef __CUDA_ARCH__
  double const high = __fma_rz(a, b, 0x1.8p104);
  double const low = __fma_rz(a, b, 0x1.8p104 + 0x1p52 - high);
#elif defined(FP_FAST_FMA)
  // Rounded to nearest, the low half has a sign, and takes one more addition.
  double const high = std::fma(a, b, 0x1.8p104);
  double const low = std::fma(a, b, 0x1.8p104 - high) + 0x1.8p52;
#else
  auto const whole = [](double x) { return static_cast<u128>(static_cast<i64>(x)); };
  u128 const product = whole(a) * whole(b);
  u64 const low = (static_cast<u64>(product) & kDigitMask) + DigitProduct::kLowBias;
  u64 const high = static_cast<u64>(product >> kDigitBits) + DigitProduct::kHighBias;
#endif
  return {std::bit_cast<u64>(low), std::bit_cast<u64>(high)};
}

}  // namespace cyclotome::field
