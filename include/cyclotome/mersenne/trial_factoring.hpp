// Finds the divisors q = 2kp + 1 of 2^p - 1 in ranges of k, sieving and testing on the device.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::mersenne {

inline constexpr int kMaxFactorBits = 96;

/// The k from `first_k` to `last_k` inclusive, for a prime exponent. It is empty if they cross.
struct FactorWindow {
  u32 exponent;
  u128 first_k;
  u128 last_k;

  /// The k with 2^from_bits < q < 2^to_bits.
  static FactorWindow of_bits(u32 exponent, int from_bits, int to_bits);

  [[nodiscard]] bool empty() const { return first_k > last_k; }
  [[nodiscard]] u128 size() const { return empty() ? 0 : last_k - first_k + 1; }
  [[nodiscard]] u128 candidate(u128 k) const { return 2 * k * exponent + 1; }
  /// The part that lies within the given bits.
  [[nodiscard]] FactorWindow within(int from_bits, int to_bits) const;
};

int bit_length(u128 value);
mpz_class to_mpz(u128 value);
u128 to_u128(mpz_class const& value);

class TrialFactorer {
 public:
  /// With `use_fp64`, candidates of most sizes are tested on the FP64 units.
  explicit TrialFactorer(bool use_fp64);
  TrialFactorer(TrialFactorer const&) = delete;
  TrialFactorer& operator=(TrialFactorer const&) = delete;
  ~TrialFactorer();

  /// For each window, every divisor in it but 2^p - 1 itself, prime or not, ascending, and each
  /// confirmed by GMP. Many small windows in one call share their launches.
  std::vector<std::vector<u128>> divisors(std::span<FactorWindow const> windows);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

mpz_class product_of(std::vector<mpz_class> const& factors);

/// Gives a proper divisor of a composite number, or 1 if it knows none.
using Splitter = std::function<mpz_class(mpz_class const&)>;

/// The distinct prime factors of a divisor of 2^p - 1, ascending. `first_try` is asked before
/// Pollard's rho, which is slow for factors above about 80 bits.
std::vector<mpz_class> prime_factors(u32 exponent, mpz_class const& divisor,
                                     Splitter const& first_try = {});

}  // namespace cyclotome::mersenne
