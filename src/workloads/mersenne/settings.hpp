// What a `job: mersenne` deck asks for.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "cyclotome/mersenne/primality.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"
#include "deck/value.hpp"
#include "workloads/mersenne/factor_lists.hpp"

namespace cyclotome::workloads::mersenne_job {

struct FactoringStep {
  int from_bits = 1;
  std::optional<int> to_bits{};  ///< chosen for each exponent, if not given
  /// In place of bits: the first and last k.
  std::optional<std::pair<u128, u128>> k_range{};
  bool all_factors = false;
};

struct Pm1Step {
  /// Chosen for each exponent, if neither is given.
  std::optional<u64> b1;
  std::optional<u64> b2;
  u64 b2_start = 0;
  std::optional<int> factored_bits;
  double tests_saved = 1;
  bool only_if_it_pays = false;
};

struct TestStep {
  mersenne::Method method = mersenne::Method::prp;
  std::optional<u64> max_iterations{};
};

struct CertStep {
  u64 squarings;
  std::filesystem::path file;
  std::string sha256;  ///< of the file; empty if it is not there
};

/// The steps that a deck asks of each exponent, or a work line of its own.
struct Order {
  std::optional<FactoringStep> factoring;
  std::optional<Pm1Step> pm1;
  std::optional<TestStep> test;
  std::optional<CertStep> cert;
  Factors known_factors;
  std::string id;
  int line = 0;
};

struct Settings {
  std::vector<u32> exponents;
  /// Empty unless the exponents come from a work file.
  std::filesystem::path work_file;
  Order deck_order;
  std::map<u32, std::vector<Order>> line_orders;
  std::vector<std::string> bad_lines;  ///< a message for each

  // How the steps run, which changes no result.
  std::optional<mersenne::Transform> transform;  ///< chosen for the device, if not given
  std::optional<int> proof_power;
  std::optional<u32> shift;
  std::optional<double> pm1_bytes;
  std::optional<int> at_once;

  static Settings read(deck::Value const& root);

  /// None for an exponent that only earlier starts had.
  [[nodiscard]] std::span<Order const> orders_of(u32 exponent) const;
  /// A line for each step of the deck, or for the work file.
  [[nodiscard]] std::vector<std::string> describe_steps() const;
};

}  // namespace cyclotome::workloads::mersenne_job
