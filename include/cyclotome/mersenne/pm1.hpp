// Pollard's P-1 method to base 3. It finds a factor q = 2kp + 1 if every prime power in k is at
// most B1, but for one prime up to B2.
#pragma once

#include <vector>

#include "cyclotome/mersenne/context.hpp"

namespace cyclotome::mersenne {

inline constexpr u64 kMinB1 = 3;
inline constexpr u64 kMaxB1 = 1'000'000'000;
inline constexpr u64 kMaxB2 = 1'000'000'000'000;

struct Bounds {
  u64 b1 = 0;
  u64 b2 = 0;  ///< up to b1, there is no second stage

  bool operator==(Bounds const&) const = default;
};

struct Pm1Request {
  u32 exponent;  ///< a prime
  Transform transform;
  Bounds bounds;
  /// For the second stage's table of residues. It takes four even if they do not fit.
  double table_bytes;
  /// A proper divisor of 2^p - 1, whose factors are not found again.
  mpz_class known_divisor = 1;
  /// The second stage skips the primes up to this.
  u64 b2_start = 0;
};

struct Pm1Result : Account {
  std::vector<mpz_class> factors;  ///< distinct primes, ascending, and never 2^p - 1 itself
  int stage;                       ///< the last that counts: a find in the first ends the search
};

/// The first stage runs under Gerbicz and Li's check, and its gcd beside the second stage. The last
/// gcd has no pauses.
Pm1Result pm1(Pm1Request const& request, Context const& context = {});

/// Where the device's part ends. Its gcd with 2^p - 1 holds the finds.
struct Pm1Residue : Account {
  Residue value;
  int stage;
};

/// The two halves of `pm1`, so that the device may go on to other work during the last gcd.
Pm1Residue pm1_stages(Pm1Request const& request, Context const& context = {});
std::shared_future<std::vector<mpz_class>> start_pm1_gcd(Pm1Request const& request,
                                                         Residue const& value);

/// The chance of a factor, if there is none below 2^bits.
double pm1_chance(u32 exponent, int bits, Bounds const& bounds);
/// About how many squarings both stages cost, with room for so many operands.
double pm1_cost(Bounds const& bounds, double operands);

}  // namespace cyclotome::mersenne
