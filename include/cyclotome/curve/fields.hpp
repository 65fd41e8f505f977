// The two fields of BLS12-381: Fp for coordinates, and Fr for scalars.
#pragma once

#include "cyclotome/field/prime_field.hpp"

namespace cyclotome::curve {

struct CoordinatePrime {
  static constexpr int kBits = 384;
  static constexpr std::string_view kHex =
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab";
};

struct ScalarPrime {
  static constexpr int kBits = 256;
  static constexpr std::string_view kHex =
      "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";
};

using Fp = field::PrimeField<CoordinatePrime>;
using Fr = field::PrimeField<ScalarPrime>;

/// generator^((r - 1) / order), for an order that is a power of two up to 2^32. Ethereum's
/// generator is 7. Any that is not a square serves.
inline Fr root_of_unity(Fr const& generator, u64 order) {
  Fr::Value exponent = (-Fr::one()).plain();
  for (; order > 1; order /= 2) exponent = exponent.halved();
  return generator.power(exponent);
}

/// Whether the plain value is above (modulus - 1) / 2.
template <class Field>
CYCLOTOME_INLINE bool is_in_upper_half(Field const& value) {
  return Field::modulus().halved() < value.plain();
}

}  // namespace cyclotome::curve
