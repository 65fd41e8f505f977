// What passes between the campaign and its workers. A task has the key "factor" or "test", with a
// list of requests; its result is the list of their answers.
#pragma once

#include "cluster/work.hpp"
#include "cyclotome/mersenne/primality.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"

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

inline void to_json(nlohmann::json& json, TestRequest const& test) {
  json = {test.exponent, test.method, test.transform, test.iterations()};
}
inline void from_json(nlohmann::json const& json, TestRequest& test) {
  test = {json.at(0), json.at(1), json.at(2), json.at(3).get<u64>()};
}

}  // namespace cyclotome::mersenne

namespace cyclotome::workloads::mersenne_job {

/// A divisor that trial factoring found. A window's answer is a list of these.
struct Find {
  int bits = 0;
  std::vector<std::string> primes;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Find, bits, primes)

/// A test's answer, and its row in the results.
struct TestRow {
  std::string status;
  std::string method;
  u64 iterations = 0;
  u64 res64 = 0;
  std::string transform;
  u64 length = 0;
  u64 errors = 0;
  double seconds = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestRow, status, method, iterations, res64, transform, length,
                                   errors, seconds)

}  // namespace cyclotome::workloads::mersenne_job
