// Ethereum's encodings: a scalar is 32 bytes and a point 48, big-endian. A point is its x, under
// three flags.
#pragma once

#include <array>

#include "cyclotome/curve/g1.hpp"

namespace cyclotome::curve {

template <class Field>
using Bytes = std::array<std::uint8_t, Field::kBytes>;
using ScalarBytes = Bytes<Fr>;
using PointBytes = Bytes<Fp>;

inline constexpr std::uint8_t kCompressedFlag = 0x80;
inline constexpr std::uint8_t kInfinityFlag = 0x40;
inline constexpr std::uint8_t kUpperHalfFlag = 0x20;

template <class Field>
CYCLOTOME_INLINE Bytes<Field> to_bytes(Field const& element) {
  constexpr int kPerWord = sizeof(field::NativeWord);
  typename Field::Value const plain = element.plain();
  Bytes<Field> bytes{};
  CYCLOTOME_UNROLL
  for (int i = 0; i < Field::kBytes; ++i) {
    bytes[Field::kBytes - 1 - i] =
        static_cast<std::uint8_t>(plain.word[i / kPerWord] >> i % kPerWord * 8);
  }
  return bytes;
}

/// False if the value is not below the modulus, which is an error and never reduced.
template <class Field>
CYCLOTOME_INLINE bool from_bytes(Bytes<Field> const& bytes, Field& element) {
  constexpr int kPerWord = sizeof(field::NativeWord);
  typename Field::Value plain{};
  CYCLOTOME_UNROLL
  for (int i = 0; i < Field::kBytes; ++i) {
    plain.word[i / kPerWord] |= field::NativeWord{bytes[Field::kBytes - 1 - i]} << i % kPerWord * 8;
  }
  element = Field::of(plain);
  return plain < Field::modulus();
}

CYCLOTOME_INLINE PointBytes compress(Affine const& point) {
  PointBytes bytes = to_bytes(point.x);
  bytes[0] |= kCompressedFlag | (point.is_infinity() ? kInfinityFlag : 0) |
              (is_in_upper_half(point.y) ? kUpperHalfFlag : 0);
  return bytes;
}

enum class PointFault : std::uint8_t { none, bad_flags, x_too_large, off_curve, outside_subgroup };

/// Sets `point` to infinity on a fault.
CYCLOTOME_INLINE PointFault decompress(PointBytes bytes, Affine& point) {
  point = {};
  int const flags = bytes[0] & (kCompressedFlag | kInfinityFlag | kUpperHalfFlag);
  bytes[0] ^= flags;
  Fp x;
  bool const in_range = from_bytes(bytes, x);
  if ((flags & kCompressedFlag) == 0) return PointFault::bad_flags;
  if ((flags & kInfinityFlag) != 0) {
    return (flags & kUpperHalfFlag) == 0 && in_range && x.is_zero() ? PointFault::none
                                                                    : PointFault::bad_flags;
  }
  if (!in_range) return PointFault::x_too_large;

  // p = 3 mod 4, so a square's root is its power (p + 1) / 4.
  Fp const y_squared = curve_equation(x);
  Fp const y = y_squared.power(Fp::modulus().halved().halved()) * y_squared;
  Affine const found{x, is_in_upper_half(y) == ((flags & kUpperHalfFlag) != 0) ? y : -y};
  if (!is_on_curve(found) || found.is_infinity()) return PointFault::off_curve;
  if (!is_in_subgroup(found)) return PointFault::outside_subgroup;
  point = found;
  return PointFault::none;
}

}  // namespace cyclotome::curve
