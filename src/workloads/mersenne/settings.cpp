#include "workloads/mersenne/settings.hpp"

#include <fmt/format.h>

#include <limits>

#include "workloads/mersenne/exponents.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using mersenne::kMaxFactorBits;

std::pair<u128, u128> read_k_range(deck::Value const& step, u32 largest_exponent) {
  for (std::string_view const bits : {"from_bits", "to_bits"}) {
    if (deck::Value const* const value = step.find(bits))
      value->fail("give the range either in bits or in k, not both");
  }
  mpz_class const max_k = ((mpz_class(1) << (kMaxFactorBits - 1)) - 1) / largest_exponent;
  deck::Value const* const from = step.find("from_k");
  mpz_class const first = from != nullptr ? from->wide_integer(0, max_k) : 1;
  mpz_class const last = step.at("to_k", "1e9").wide_integer(std::max<mpz_class>(first, 1), max_k);
  auto const narrowed = [](mpz_class const& k) {
    return u128{mpz_class(k >> 64).get_ui()} << 64 | k.get_ui();
  };
  return {std::max<u128>(narrowed(first), 1), narrowed(last)};
}

FactoringStep read_factoring(deck::Value const& step, u32 largest_exponent) {
  step.allow_only({"from_bits", "to_bits", "from_k", "to_k", "all_factors"});
  FactoringStep factoring;
  if (deck::Value const* const all = step.find("all_factors")) factoring.all_factors = all->flag();
  if (step.find("from_k") != nullptr || step.find("to_k") != nullptr) {
    factoring.k_range = read_k_range(step, largest_exponent);
    return factoring;
  }
  if (deck::Value const* const from = step.find("from_bits")) {
    factoring.from_bits = static_cast<int>(from->integer(0, kMaxFactorBits - 1));
  }
  if (deck::Value const* const to = step.find("to_bits")) {
    factoring.to_bits = static_cast<int>(to->integer(1, kMaxFactorBits));
    if (*factoring.to_bits <= factoring.from_bits) {
      to->fail(fmt::format("{} must be above from_bits, which is {}", *factoring.to_bits,
                           factoring.from_bits));
    }
  }
  return factoring;
}

TestStep read_test(deck::Value const& step) {
  step.allow_only({"method", "transform", "iterations", "proof_power"});
  TestStep test;
  if (deck::Value const* const method = step.find("method")) {
    test.method = method->choice({"prp", "lucas_lehmer"}) == 0 ? mersenne::Method::prp
                                                               : mersenne::Method::lucas_lehmer;
  }
  if (deck::Value const* const transform = step.find("transform")) {
    std::size_t const choice = transform->choice({"auto", "ntt", "fp64"});
    if (choice != 0)
      test.transform = choice == 1 ? mersenne::Transform::ntt : mersenne::Transform::fp64;
  }
  if (deck::Value const* const iterations = step.find("iterations")) {
    test.max_iterations = iterations->integer(1, std::numeric_limits<u64>::max());
  }
  if (deck::Value const* const power = step.find("proof_power");
      power != nullptr && power->integer(0, 15) != 0) {
    power->fail("this version makes no proofs; use 0, or remove the key");
  }
  return test;
}

}  // namespace

Settings Settings::read(deck::Value const& root) {
  deck::Value const& exponents = root.at("exponents", "{from: 2, to: 1000}");
  Settings settings{read_exponents(exponents), {}, {}};
  u32 const largest = settings.exponents.back();
  if (deck::Value const* const step = root.find("trial_factor"))
    settings.factoring = read_factoring(*step, largest);
  if (deck::Value const* const step = root.find("test")) settings.test = read_test(*step);
  if (!settings.factoring && !settings.test) {
    settings.factoring = FactoringStep{};
    settings.test = TestStep{};
  }
  if (settings.test && largest > mersenne::kMaxTestExponent) {
    exponents.fail(fmt::format(
        "{} is too large to test: the limit is {}. Leave it out, or name only trial_factor",
        largest, mersenne::kMaxTestExponent));
  }
  return settings;
}

std::vector<std::string> Settings::describe_steps() const {
  std::vector<std::string> lines;
  if (factoring) {
    std::string range = fmt::format(
        "from {} bits to {}", factoring->from_bits,
        factoring->to_bits ? std::to_string(*factoring->to_bits) : "the depth that pays");
    if (factoring->k_range)
      range = fmt::format("k from {} to {}", factoring->k_range->first, factoring->k_range->second);
    lines.push_back(
        fmt::format("trial_factor: {}{}", range, factoring->all_factors ? ", all factors" : ""));
  }
  if (test) {
    lines.push_back(fmt::format(
        "test: {}, transform {}{}", name_of(test->method),
        test->transform ? name_of(*test->transform) : "auto",
        test->max_iterations ? fmt::format(", at most {} iterations", *test->max_iterations) : ""));
  }
  return lines;
}

}  // namespace cyclotome::workloads::mersenne_job
