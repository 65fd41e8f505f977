// One line of a GIMPS work file.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "cyclotome/mersenne/pm1.hpp"

namespace cyclotome::gimps {

struct Assignment {
  enum class Kind { factor, pm1, lucas_lehmer, prp, cert };

  Kind kind = Kind::factor;
  u32 exponent = 0;  ///< a prime
  std::string id;    ///< 32 upper-case hex digits, or empty

  /// No factor is known below this many bits; `factor` goes on from there.
  std::optional<int> factored_bits;
  int to_bits = 0;
  /// How many tests a factor would spare. On a test's line, 0 means that no P-1 is owed.
  double tests_saved = 0;
  std::optional<u64> b1;
  std::optional<u64> b2;
  u64 b2_start = 0;
  std::vector<mpz_class> known_factors;  ///< ascending, and checked
  u64 squarings = 0;
};

/// Says what is wrong with a line.
class BadLine : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Nothing for a blank line, a comment or a [Worker] heading. Throws BadLine.
std::optional<Assignment> parse_assignment(std::string_view line);

/// Why these cannot be the known factors of 2^p - 1, or nothing.
std::string fault_in_known_factors(std::vector<mpz_class> const& factors, u32 exponent);

}  // namespace cyclotome::gimps
