// The Lucas-Lehmer test, and Fermat's test to base 3 (PRP) under Gerbicz's check.
// Residues follow GIMPS's conventions.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cyclotome/mersenne/squarer.hpp"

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

  /// Where the test ends: p for PRP and p - 2 for Lucas-Lehmer, unless it is stopped sooner.
  [[nodiscard]] u64 iterations() const;
};

struct TestResult {
  Verdict verdict;
  u64 iterations;
  /// The low bits of the last residue; for a whole PRP test, of that divided by 9 (type 1).
  u64 res64;
  Transform transform;
  int length;
  int errors;  ///< how often work was rolled back
};

struct TestContext {
  /// Hears the iteration reached, which falls after a roll-back.
  std::function<void(u64)> on_progress = [](u64 /*iteration*/) {};
  std::function<void(std::string const&)> on_roll_back = [](std::string const& /*reason*/) {};
  std::function<std::unique_ptr<Squarer>(u32, Transform, int)> new_squarer = make_squarer;
  /// Iterations between checks: the most that a roll-back loses.
  u64 stretch = 1'000'000;
};

/// Redoes any stretch that fails its check, on a longer transform if the margin ran out.
/// Throws if Gerbicz's check fails three times running.
TestResult test_primality(TestRequest const& request, TestContext const& context = {});

}  // namespace cyclotome::mersenne
