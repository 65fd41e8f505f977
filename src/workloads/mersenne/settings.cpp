#include "workloads/mersenne/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "cyclotome/mersenne/proof.hpp"
#include "gimps/assignment.hpp"
#include "workloads/mersenne/exponents.hpp"
#include "workloads/mersenne/work_file.hpp"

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
  return {std::max<u128>(mersenne::to_u128(first), 1), mersenne::to_u128(last)};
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

Pm1Step read_pm1(deck::Value const& step, Settings& settings) {
  step.allow_only({"b1", "b2", "memory"});
  Pm1Step pm1;
  if (deck::Value const* const b1 = step.find("b1"))
    pm1.b1 = b1->integer(mersenne::kMinB1, mersenne::kMaxB1);
  if (deck::Value const* const b2 = step.find("b2")) pm1.b2 = b2->integer(0, mersenne::kMaxB2);
  if (deck::Value const* const memory = step.find("memory")) settings.pm1_bytes = memory->bytes();
  return pm1;
}

TestStep read_test(deck::Value const& step, Settings& settings) {
  step.allow_only({"method", "transform", "iterations", "proof_power", "shift"});
  TestStep test;
  if (deck::Value const* const method = step.find("method")) {
    test.method = method->choice({"prp", "lucas_lehmer"}) == 0 ? mersenne::Method::prp
                                                               : mersenne::Method::lucas_lehmer;
  }
  if (deck::Value const* const transform = step.find("transform")) {
    std::size_t const choice = transform->choice({"auto", "ntt", "fp64"});
    if (choice != 0)
      settings.transform = choice == 1 ? mersenne::Transform::ntt : mersenne::Transform::fp64;
  }
  if (deck::Value const* const iterations = step.find("iterations")) {
    test.max_iterations = iterations->integer(1, std::numeric_limits<u64>::max());
  }
  if (deck::Value const* const power = step.find("proof_power")) {
    settings.proof_power = static_cast<int>(power->integer(0, mersenne::kMaxProofPower));
    if (settings.proof_power != 0 && test.method != mersenne::Method::prp)
      power->fail("only a PRP test has a proof; use 0, or remove the key");
  }
  if (deck::Value const* const shift = step.find("shift")) {
    settings.shift = shift->integer(0, std::numeric_limits<u32>::max());
    if (settings.work_file.empty() && test.method == mersenne::Method::prp)
      shift->fail("only `method: lucas_lehmer` has a shift; remove the key");
  }
  return test;
}

Factors read_known_factors(deck::Value const& list, Settings const& settings) {
  if (list.kind != deck::Value::Kind::list) list.fail("write a list, such as [5399, 307687]");
  if (settings.exponents.size() > 1)
    list.fail("these go with a single exponent; for several, use a work file");
  std::optional<TestStep> const& test = settings.deck_order.test;
  if (test && test->method != mersenne::Method::prp)
    list.fail("only a PRP test takes known factors; use `method: prp`");
  Factors factors;
  for (deck::Value const& factor : list.children)
    factors.push_back(factor.wide_integer(2, mpz_class(1) << 4096));
  std::ranges::sort(factors);
  std::string const fault = gimps::fault_in_known_factors(factors, settings.exponents.front());
  if (!fault.empty()) list.fail(fault + "; correct the list");
  return factors;
}

void read_steps(deck::Value const& root, Settings& settings) {
  Order& order = settings.deck_order;
  if (deck::Value const* const step = root.find("pm1")) order.pm1 = read_pm1(*step, settings);
  if (deck::Value const* const step = root.find("test")) order.test = read_test(*step, settings);
}

void read_with_work_file(deck::Value const& root, deck::Value const& file, Settings& settings) {
  settings.work_file = file.input_path();
  read_steps(root, settings);
  auto const refuse = [](deck::Value const* step, deck::Names const& keys) {
    for (std::string_view const key : keys) {
      if (deck::Value const* const value = step != nullptr ? step->find(key) : nullptr)
        value->fail("a work file's lines say this for themselves; remove the key");
    }
  };
  refuse(&root, {"trial_factor", "known_factors"});
  refuse(root.find("pm1"), {"b1", "b2"});
  refuse(root.find("test"), {"method"});
  read_work_file(settings);
}

}  // namespace

Settings Settings::read(deck::Value const& root) {
  Settings settings;
  if (deck::Value const* const count = root.find("at_once"))
    settings.at_once = static_cast<int>(count->integer(1, 1024));
  deck::Value const& exponents = root.at("exponents", "{from: 2, to: 1000}");
  if (exponents.kind == deck::Value::Kind::map) {
    exponents.allow_only({"from", "to", "file", "worktodo"});
    if (deck::Value const* const file = exponents.find("worktodo")) {
      if (exponents.children.size() > 1)
        file->fail("give a work file or other exponents, not both");
      read_with_work_file(root, *file, settings);
      return settings;
    }
  }
  settings.exponents = read_exponents(exponents);
  u32 const largest = settings.exponents.back();
  Order& order = settings.deck_order;
  if (deck::Value const* const step = root.find("trial_factor"))
    order.factoring = read_factoring(*step, largest);
  read_steps(root, settings);
  if (!order.factoring && !order.pm1 && !order.test) {
    order.factoring = FactoringStep{};
    order.pm1.emplace().only_if_it_pays = true;
    order.test = TestStep{};
  }
  if ((order.pm1 || order.test) && largest > mersenne::kMaxTestExponent) {
    exponents.fail(fmt::format(
        "{} is too large to test: the limit is {}. Leave it out, or name only trial_factor",
        largest, mersenne::kMaxTestExponent));
  }
  if (deck::Value const* const list = root.find("known_factors"))
    order.known_factors = read_known_factors(*list, settings);
  return settings;
}

std::span<Order const> Settings::orders_of(u32 exponent) const {
  if (auto const found = line_orders.find(exponent); found != line_orders.end())
    return found->second;
  return {&deck_order, std::ranges::binary_search(exponents, exponent) ? 1U : 0U};
}

std::vector<std::string> Settings::describe_steps() const {
  std::vector<std::string> lines;
  if (!work_file.empty()) {
    std::size_t count = 0;
    for (auto const& [exponent, orders] : line_orders) count += orders.size();
    return {fmt::format("work file: {} good line(s), {} bad", count, bad_lines.size())};
  }
  if (std::optional<FactoringStep> const& factoring = deck_order.factoring) {
    std::string range = fmt::format(
        "from {} bits to {}", factoring->from_bits,
        factoring->to_bits ? std::to_string(*factoring->to_bits) : "the depth that pays");
    if (factoring->k_range)
      range = fmt::format("k from {} to {}", factoring->k_range->first, factoring->k_range->second);
    lines.push_back(
        fmt::format("trial_factor: {}{}", range, factoring->all_factors ? ", all factors" : ""));
  }
  if (std::optional<Pm1Step> const& pm1 = deck_order.pm1) {
    auto const bound = [](std::optional<u64> value) {
      return value ? std::to_string(*value) : "auto";
    };
    lines.push_back(fmt::format("pm1: b1 {}, b2 {}{}", bound(pm1->b1), bound(pm1->b2),
                                pm1->only_if_it_pays ? ", where it pays" : ""));
  }
  if (std::optional<TestStep> const& test = deck_order.test) {
    lines.push_back(fmt::format(
        "test: {}, transform {}{}", name_of(test->method), transform ? name_of(*transform) : "auto",
        test->max_iterations ? fmt::format(", at most {} iterations", *test->max_iterations) : ""));
  }
  if (!deck_order.known_factors.empty())
    lines.push_back("known_factors: " + text_of(deck_order.known_factors));
  return lines;
}

}  // namespace cyclotome::workloads::mersenne_job
