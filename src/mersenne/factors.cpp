// The host's part of trial factoring: ranges of k, and splitting what was found.
#include <algorithm>
#include <bit>

#include "cyclotome/field/wide_integers.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"

namespace cyclotome::mersenne {
namespace {

/// Pollard's rho. Every prime factor is 1 mod 2p, so x^(2p) + c cycles sqrt(2p) times sooner than
/// x^2 + c would.
mpz_class proper_divisor(u32 exponent, mpz_class const& composite) {
  mpz_class root;
  if (mpz_root(root.get_mpz_t(), composite.get_mpz_t(), 2) != 0) return root;
  for (int increment = 1;; ++increment) {
    auto const advance = [&](mpz_class& x) {
      x = field::power_modulo(x, 2 * u64{exponent}, composite) + increment;
    };
    mpz_class slow = 2 + increment;
    mpz_class fast = slow;
    mpz_class divisor = 1;
    while (divisor == 1) {
      advance(slow);
      advance(fast);
      advance(fast);
      divisor = gcd(slow - fast, composite);
    }
    if (divisor != composite) return divisor;
  }
}

}  // namespace

FactorWindow FactorWindow::of_bits(u32 exponent, int from_bits, int to_bits) {
  u128 const step = 2 * u128{exponent};
  // 2^p - 1 is not its own factor.
  u128 const limit =
      std::cmp_less_equal(exponent, to_bits) ? (u128{1} << exponent) - 1 : u128{1} << to_bits;
  return {exponent, ((u128{1} << from_bits) + step - 1) / step, limit < 2 ? 0 : (limit - 2) / step};
}

FactorWindow FactorWindow::within(int from_bits, int to_bits) const {
  FactorWindow const bounds = of_bits(exponent, from_bits, to_bits);
  return {exponent, std::max(first_k, bounds.first_k), std::min(last_k, bounds.last_k)};
}

int bit_length(u128 value) {
  auto const high = static_cast<u64>(value >> 64);
  return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(static_cast<u64>(value));
}

mpz_class to_mpz(u128 value) {
  return (mpz_class(static_cast<u64>(value >> 64)) << 64) + static_cast<u64>(value);
}

u128 to_u128(mpz_class const& value) {
  return u128{mpz_class(value >> 64).get_ui()} << 64 | value.get_ui();
}

mpz_class product_of(std::vector<mpz_class> const& factors) {
  mpz_class product = 1;
  for (mpz_class const& factor : factors) product *= factor;
  return product;
}

std::vector<mpz_class> prime_factors(u32 exponent, mpz_class const& divisor,
                                     Splitter const& first_try) {
  std::vector<mpz_class> primes;
  for (std::vector<mpz_class> pending{divisor}; !pending.empty();) {
    mpz_class const next = pending.back();
    pending.pop_back();
    if (mpz_probab_prime_p(next.get_mpz_t(), 30) != 0) {
      primes.push_back(next);
    } else if (next > 1) {
      mpz_class const part = first_try ? first_try(next) : 1;
      pending.push_back(part != 1 ? part : proper_divisor(exponent, next));
      pending.emplace_back(next / pending.back());
    }
  }
  std::ranges::sort(primes);
  primes.erase(std::ranges::unique(primes).begin(), primes.end());
  return primes;
}

}  // namespace cyclotome::mersenne
