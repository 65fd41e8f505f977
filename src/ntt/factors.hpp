#pragma once

#include <gmpxx.h>

#include <vector>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::ntt {

/// The prime factors of `number` up to `bound`, ascending, with their repeats.
inline std::vector<u32> small_factors(mpz_class number, u32 bound) {
  std::vector<u32> factors;
  for (u32 factor = 2; factor <= bound && number > 1; ++factor) {
    for (; mpz_divisible_ui_p(number.get_mpz_t(), factor) != 0; number /= factor)
      factors.push_back(factor);
  }
  return factors;
}

}  // namespace cyclotome::ntt
