// The Lucas-Lehmer test under Jacobi's check, and Fermat's test to base 3 (PRP) under Gerbicz's.
// Residues follow GIMPS's conventions.
#pragma once

#include <optional>
#include <string_view>

#include "cyclotome/mersenne/context.hpp"

namespace cyclotome::mersenne {

enum class Method { prp, lucas_lehmer };
enum class Verdict { undecided, composite, probable_prime, prime };

std::string_view name_of(Method method);
std::string_view name_of(Verdict verdict);

struct TestRequest {
  u32 exponent;  ///< a prime
  Method method;
  Transform transform;
  std::optional<u64> max_iterations;
  /// PRP only: a proper divisor of 2^p - 1. The verdict is on the cofactor.
  mpz_class known_divisor = 1;
  /// PRP only: the proof whose residues are handed to `test_primality`'s last argument.
  int proof_power = 0;
  /// Lucas-Lehmer only: how many bits the residue starts rotated by, modulo p. It changes what the
  /// transform sees, and not the result. A resumed test keeps its own.
  u32 shift = 0;

  /// Where the test ends: p for PRP and p - 2 for Lucas-Lehmer, unless it is stopped sooner.
  [[nodiscard]] u64 iterations() const;
  [[nodiscard]] bool is_whole() const;
};

struct TestResult : Account {
  Verdict verdict;
  u64 iterations;
  /// The low bits of the last residue; for a whole PRP test, of that divided by 9 (types 1 and 5).
  u64 res64;
  mpz_class res2048;
  u32 shift;
};

/// Hears a residue and its iteration. After a roll-back it hears some again, and the last counts.
using ResidueKeeper = std::function<void(u64, Residue const&)>;

/// Redoes any stretch that fails its check, on a longer transform if the margin ran out.
/// Throws if a check fails three times running.
TestResult test_primality(TestRequest const& request, Context const& context = {},
                          ResidueKeeper const& keep = {});

/// The result of a whole PRP test whose last residue, 3^(2^p), is known, as from a proof.
TestResult judge_prp(u32 exponent, mpz_class const& last, mpz_class const& known_divisor,
                     Transform transform);

}  // namespace cyclotome::mersenne
