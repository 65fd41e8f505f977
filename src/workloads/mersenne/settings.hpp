// What a `job: mersenne` deck asks for.
#pragma once

#include <optional>

#include "cyclotome/mersenne/primality.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"
#include "deck/value.hpp"

namespace cyclotome::workloads::mersenne_job {

struct FactoringStep {
  int from_bits = 1;
  std::optional<int> to_bits;  ///< chosen for each exponent, if not given
  /// In place of bits: the first and last k.
  std::optional<std::pair<u128, u128>> k_range;
  bool all_factors = false;
};

struct TestStep {
  mersenne::Method method = mersenne::Method::prp;
  std::optional<mersenne::Transform> transform;  ///< chosen for the device, if not given
  std::optional<u64> max_iterations;
};

struct Settings {
  std::vector<u32> exponents;
  std::optional<FactoringStep> factoring;
  std::optional<TestStep> test;

  static Settings read(deck::Value const& root);

  /// A line for each step, which holds everything that decides its results.
  [[nodiscard]] std::vector<std::string> describe_steps() const;
};

}  // namespace cyclotome::workloads::mersenne_job
