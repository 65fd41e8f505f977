// Arithmetic modulo 2^p - 1 by GMP alone.
#pragma once

#include <gmpxx.h>

#include <cstdint>

namespace cyclotome::test {

inline mpz_class reduced(mpz_class const& value, std::uint32_t exponent) {
  mpz_class const modulus = (mpz_class(1) << exponent) - 1;
  mpz_class const sum = (value & modulus) + (value >> exponent);
  return (sum + modulus) % modulus;
}

inline mpz_class squared(mpz_class value, std::uint32_t exponent, std::uint64_t times,
                         int addend = 0) {
  for (; times > 0; --times) value = reduced(value * value + addend, exponent);
  return value;
}

}  // namespace cyclotome::test
