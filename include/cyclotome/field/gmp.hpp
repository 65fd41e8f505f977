// Limbs to and from GMP's integers, on the host.
#pragma once

#include <gmpxx.h>

#include "cyclotome/field/limbs.hpp"

namespace cyclotome::field {

template <class Word, int Count>
mpz_class to_mpz(Limbs<Word, Count> const& limbs) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), Count, -1, sizeof(Word), 0, 0, limbs.word);
  return value;
}

/// The low bits of a value that is not negative.
template <class Value>
Value to_limbs(mpz_class value) {
  Value limbs{};
  mpz_fdiv_r_2exp(value.get_mpz_t(), value.get_mpz_t(), Value::kBits);
  mpz_export(limbs.word, nullptr, -1, sizeof(limbs.word[0]), 0, 0, value.get_mpz_t());
  return limbs;
}

}  // namespace cyclotome::field
