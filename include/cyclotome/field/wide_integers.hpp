// GMP's integers on the host, without Kokkos.
#pragma once

#include <gmpxx.h>

#include <span>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::field {

/// A negative exponent needs a base that has an inverse.
inline mpz_class power_modulo(mpz_class base, mpz_class const& exponent, mpz_class const& modulus) {
  mpz_powm(base.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return base;
}

/// The fewest 64-bit limbs that hold a value; one for 0.
inline std::size_t limbs_in(mpz_class const& value) {
  return (mpz_sizeinbase(value.get_mpz_t(), 2) + 63) / 64;
}

/// Limbs are little-endian.
inline mpz_class from_limbs(std::span<u64 const> limbs) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), limbs.size(), -1, sizeof(u64), 0, 0, limbs.data());
  return value;
}

/// Keeps the low limbs of a value that is not negative.
inline void write_limbs(mpz_class const& value, std::span<u64> limbs) {
  static_assert(sizeof(mp_limb_t) == sizeof(u64));
  for (std::size_t i = 0; i < limbs.size(); ++i)
    limbs[i] = mpz_getlimbn(value.get_mpz_t(), static_cast<mp_size_t>(i));
}

}  // namespace cyclotome::field
