#include "cyclotome/ntt/domain.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>

#include "cyclotome/curve/primes.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "ntt/factors.hpp"

namespace cyclotome::ntt {
namespace {

using field::power_modulo;
using std::to_string;

/// Whether the generator is no q-th power, for each of these factors q of modulus - 1.
bool generates(mpz_class const& generator, std::vector<u32> factors, mpz_class const& modulus) {
  factors.erase(std::ranges::unique(factors).begin(), factors.end());
  return generator % modulus != 0 && std::ranges::none_of(factors, [&](u32 factor) {
           return power_modulo(generator, (modulus - 1) / factor, modulus) == 1;
         });
}

void require_length(mpz_class const& modulus, u64 length, u64 points_per_value) {
  if (length < 1 || length > kMaxLength)
    throw std::invalid_argument("the length " + to_string(length) + " is not from 1 to 2^28");
  mpz_class const units = modulus - 1;
  if (units % (length * points_per_value) != 0) {
    u64 const order = u64{1} << std::min<u64>(mpz_scan1(units.get_mpz_t(), 0), 32);
    throw std::invalid_argument(
        (points_per_value == 1 ? "the length " : "for a negacyclic wrap, twice the length ") +
        to_string(length) + " does not divide modulus - 1 = " + units.get_str() +
        "; the longest power of two that serves is " +
        to_string(std::min(order / points_per_value, kMaxLength)));
  }
  std::vector<u32> const factors = small_factors(length, kMaxLengthFactor);
  if (std::accumulate(factors.begin(), factors.end(), u64{1}, std::multiplies<>()) != length) {
    throw std::invalid_argument("the length " + to_string(length) + " has a prime factor above " +
                                to_string(kMaxLengthFactor));
  }
}

}  // namespace

mpz_class bls12_381_r() { return mpz_class(std::string(curve::ScalarPrime::kHex), 16); }

void require_field(mpz_class const& modulus) {
  if (modulus == bls12_381_r()) return;
  if (modulus < 3 || (modulus >> 128) != 0)
    throw std::invalid_argument("the modulus must be an odd prime below 2^128");
  // Baillie, Pomerance, Selfridge and Wagstaff's test, which no known composite passes.
  if (mpz_probab_prime_p(modulus.get_mpz_t(), 25) == 0) {
    throw std::invalid_argument("the modulus " + modulus.get_str() +
                                " is composite; a transform needs an odd prime");
  }
}

mpz_class find_generator(mpz_class const& modulus) {
  require_field(modulus);
  std::vector<u32> const factors = small_factors(modulus - 1, 1 << 16);
  mpz_class generator = 2;
  while (!generates(generator, factors, modulus)) ++generator;
  return generator;
}

Domain::Domain(mpz_class const& modulus, u64 length, u64 points_per_value,
               mpz_class const& generator)
    : modulus_(modulus), length_(length) {
  require_field(modulus);
  require_length(modulus, length, points_per_value);
  u64 const order = length * points_per_value;
  if (!generates(generator, small_factors(order, kMaxLengthFactor), modulus)) {
    throw std::invalid_argument("the generator " + generator.get_str() +
                                " gives no root of unity of order " + to_string(order) +
                                " modulo " + modulus.get_str() + "; " +
                                find_generator(modulus).get_str() + " does");
  }
  root_ = power(generator, (modulus - 1) / length);
}

Domain Domain::cyclic(mpz_class const& modulus, u64 length, mpz_class const& generator) {
  return {modulus, length, 1, generator};
}

Domain Domain::negacyclic(mpz_class const& modulus, u64 length, mpz_class const& generator) {
  Domain const domain(modulus, length, 2, generator);
  return domain.coset(domain.power(generator, (modulus - 1) / (2 * length)));
}

Domain Domain::coset(mpz_class const& factor) const {
  Domain shifted = *this;
  shifted.shift_ = power(shift_ * factor, 1);
  if (shifted.shift_ == 0)
    throw std::invalid_argument("a coset's factor must not be a multiple of the modulus");
  return shifted;
}

mpz_class Domain::power(mpz_class const& base, mpz_class const& exponent) const {
  return power_modulo(base, exponent, modulus_);
}

}  // namespace cyclotome::ntt
