// The two fields of BLS12-381: Fp for coordinates, and Fr for scalars.
#pragma once

#include "cyclotome/curve/primes.hpp"
#include "cyclotome/field/prime_field.hpp"

namespace cyclotome::curve {

using Fp = field::PrimeField<CoordinatePrime>;
using Fr = field::PrimeField<ScalarPrime>;

/// Whether the plain value is above (modulus - 1) / 2.
template <class Field>
CYCLOTOME_INLINE bool is_in_upper_half(Field const& value) {
  return Field::modulus().halved() < value.plain();
}

}  // namespace cyclotome::curve
