// What passes between the campaign and its workers. A unit's task maps kinds of step to lists of
// requests, and its result maps the same kinds to lists of answers. Each request is a piece of the
// unit, but for windows and gcds.
#pragma once

#include "cluster/work.hpp"
#include "cyclotome/mersenne/pm1.hpp"
#include "cyclotome/mersenne/primality.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"
#include "workloads/mersenne/factor_lists.hpp"
#include "workloads/mersenne/rows.hpp"

namespace cyclotome::mersenne {

inline void to_json(nlohmann::json& json, FactorWindow const& window) {
  json = {window.exponent, static_cast<u64>(window.first_k >> 64), static_cast<u64>(window.first_k),
          static_cast<u64>(window.size())};
}
inline void from_json(nlohmann::json const& json, FactorWindow& window) {
  window.exponent = json.at(0);
  window.first_k = u128{json.at(1).get<u64>()} << 64 | json.at(2).get<u64>();
  window.last_k = window.first_k + json.at(3).get<u64>() - 1;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bounds, b1, b2)

}  // namespace cyclotome::mersenne

namespace cyclotome::workloads::mersenne_job {

/// A divisor that trial factoring found. A window's answer is a list of these.
struct Find {
  int bits = 0;
  std::string primes;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Find, bits, primes)

/// Any other request. Each kind reads the fields that concern it.
struct Task {  // NOLINT(bugprone-exception-escape): JSON's destructor allocates
  u32 exponent = 0;
  mersenne::Transform transform{};
  std::string known_factors;
  std::string id;

  mersenne::Bounds bounds;
  u64 b2_start = 0;
  mersenne::Method method{};
  u64 iterations = 0;  ///< of a test or a certification
  u32 shift = 0;
  int proof_power = 0;
  std::string start_file;
  std::string start_sha256;

  /// For a proof or a last gcd: the answer of the unit that left it to do.
  cluster::Message earlier;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, exponent, transform, known_factors, id, bounds, b2_start,
                                   method, iterations, shift, proof_power, start_file, start_sha256,
                                   earlier)

// An answer has "row" and, if it makes a result line, "form". P-1's has "factors" once its last gcd
// is taken. A proof's has only "power" and "md5".

}  // namespace cyclotome::workloads::mersenne_job
