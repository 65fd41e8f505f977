#include "workloads/mersenne/agenda.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "store/digest.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using mersenne::FactorWindow;

/// B2 over B1, where only one is given.
constexpr u64 kBoundRatio = 30;
/// For a unit's threads and files.
constexpr double kStepSeconds = 2e-4;

mersenne::TestRequest request_of(TestStep const& test, u32 exponent) {
  return {exponent, test.method, {}, test.max_iterations};
}

}  // namespace

std::string name_of(Step::Kind kind) {
  constexpr char const* kNames[] = {"gcd", "proof", "cert", "factor", "pm1", "test"};
  return kNames[static_cast<int>(kind)];
}

std::string digest_of(Settings const& settings) {
  store::Sha256 digest;
  for (std::string const& step : settings.describe_steps()) digest.add_text(step);
  return digest.add(std::as_bytes(std::span(settings.exponents))).hex();
}

Agenda::Agenda(Settings asked, Setting const& setting)
    : settings(std::move(asked)),
      findings(setting.earlier != nullptr ? Findings::of(*setting.earlier, setting.output)
                                          : Findings{}),
      costs_(device::describe(), settings) {
  has_news_ = findings.coverage.include(settings.exponents);
  // Results from before there were ranges of k say only which level a window had reached.
  bool has_old_windows = false;
  if (store::Results const* const earlier = setting.earlier) {
    depths_.read(earlier->tables);
    has_old_windows =
        !earlier->tables.contains("k_ranges") && earlier->input_digest == digest_of(settings);
  }
  for (u32 const exponent : settings.exponents) {
    for (Order const& order : settings.orders_of(exponent)) {
      for (mpz_class const& factor : order.known_factors)
        has_news_ |=
            findings.factors.try_emplace({exponent, factor}, Findings::Source::known).second;
      if (has_old_windows && order.factoring && order.factoring->k_range) {
        findings.coverage.add(
            window_of(order, exponent).within(0, findings.coverage.at(exponent).to_bits));
      }
    }
  }
}

std::string Agenda::difference(Order const& order, u32 exponent) const {
  auto const done = findings.tests.find(exponent);
  if (!order.test || done == findings.tests.end()) return {};
  TestRow const& row = done->second;
  auto const differs = [&](char const* what, auto const& was, auto const& is) {
    return fmt::format(
        "the {} of M{}'s test was {} and is now {}{}", what, exponent, was, is,
        order.line == 0 ? "" : fmt::format(", on line {} of the work file", order.line));
  };
  if (row.method != name_of(order.test->method))
    return differs("method", row.method, name_of(order.test->method));
  if (u64 const count = request_of(*order.test, exponent).iterations(); row.iterations != count)
    return differs("number of iterations", row.iterations, count);
  if (std::string const known = text_of(order.known_factors); row.known_factors != known)
    return differs("list of known factors", "[" + row.known_factors + "]", "[" + known + "]");
  return {};
}

void Agenda::refuse_changes(Setting const& setting) const {
  for (auto const& [exponent, row] : findings.tests) {
    for (Order const& order : settings.orders_of(exponent)) {
      if (std::string const text = difference(order, exponent); !text.empty())
        setting.refuse_change(text);
    }
  }
}

void Agenda::adopt(device::Description const& device) {
  costs_ = Costs(device, settings);
  depths_.reconsider();
}

store::Tables Agenda::tables() const {
  store::Tables tables = findings.tables();
  depths_.write(tables);
  return tables;
}

bool Agenda::has_new_factor(Order const& order, u32 exponent) const {
  return std::ranges::any_of(findings.factors_of(exponent), [&](mpz_class const& factor) {
    return mersenne::product_of(order.known_factors) % factor != 0;
  });
}

DepthRow const& Agenda::depths_for(Order const& order, u32 exponent) {
  std::optional<int> given = order.pm1 ? order.pm1->factored_bits : std::nullopt;
  if (order.factoring) given = order.factoring->to_bits;
  return depths_.choose(costs_, exponent, given ? std::max(*given, 1) : 0,
                        order.pm1 ? order.pm1->tests_saved : 0);
}

int Agenda::depth_before_pm1(Order const& order, u32 exponent) {
  return depths_for(order, exponent).to_bits;
}

std::pair<int, int> Agenda::levels_of(Order const& order, u32 exponent) {
  FactoringStep const& step = *order.factoring;
  int const from = step.k_range ? level_of(exponent, step.k_range->first) - 1 : step.from_bits;
  auto const test = findings.tests.find(exponent);
  bool const is_tested = test != findings.tests.end() && test->second.status != "undecided";
  int to = from;
  if (step.k_range) {
    to = level_of(exponent, step.k_range->second);
  } else if (step.to_bits) {
    to = *step.to_bits;
  } else if (!is_tested) {
    to = depths_for(order, exponent).to_bits;
  }
  if (is_tested && test->second.status != "composite") to = from;
  if (!step.all_factors && has_new_factor(order, exponent))
    to = std::min(to, findings.coverage.at(exponent).found_bits);
  return {from, std::max(from, to)};
}

FactorWindow Agenda::window_of(Order const& order, u32 exponent) {
  auto const [from, to] = levels_of(order, exponent);
  if (!order.factoring->k_range) return FactorWindow::of_bits(exponent, from, to);
  auto const [first, last] = *order.factoring->k_range;
  return FactorWindow{exponent, first, last}.within(from, to);
}

bool Agenda::settle(u32 exponent) {
  bool has_reported = false;
  bool is_factoring = false;
  for (Order const& order : settings.orders_of(exponent)) {
    if (!order.factoring) continue;
    std::vector<FactorWindow> const gaps = findings.coverage.gaps(window_of(order, exponent));
    is_factoring |= !gaps.empty();
    if (order.factoring->k_range) continue;
    auto const [from, to] = levels_of(order, exponent);
    findings.coverage.join_levels(exponent, from,
                                  gaps.empty() ? to : level_of(exponent, gaps[0].first_k) - 1);
    has_reported |= gaps.empty() && findings.report_levels(exponent, from, to, order.id);
  }
  // Finds in a window of k, or in a level whose order was withdrawn before it ended.
  has_reported |= !is_factoring && findings.report_loose_factors(exponent);
  has_news_ |= has_reported;
  return has_reported;
}

std::optional<mersenne::Bounds> Agenda::bounds_left(Order const& order, u32 exponent) {
  if (!order.pm1 || has_new_factor(order, exponent)) return std::nullopt;
  Pm1Step const& step = *order.pm1;
  if (auto const test = findings.tests.find(exponent); test != findings.tests.end()) {
    std::string const& status = test->second.status;
    if (status.ends_with("prime") || (status == "composite" && step.only_if_it_pays))
      return std::nullopt;
  }
  mersenne::Bounds bounds;
  if (step.b1 || step.b2) {
    bounds.b1 = step.b1.value_or(
        std::clamp(step.b2.value_or(0) / kBoundRatio, mersenne::kMinB1, mersenne::kMaxB1));
    bounds.b2 = std::max(bounds.b1, step.b2.value_or(kBoundRatio * bounds.b1));
  } else {
    DepthRow const& chosen = depths_for(order, exponent);
    if (step.only_if_it_pays && !chosen.pm1_pays) return std::nullopt;
    bounds = {chosen.b1, chosen.b2};
  }
  auto const [first, end] = findings.pm1.equal_range(exponent);
  bool const is_done = std::any_of(first, end, [&](auto const& entry) {
    Pm1Row const& row = entry.second;
    return row.b1 >= bounds.b1 && row.b2 >= bounds.b2 &&
           row.b2_start <= std::max(row.b1, step.b2_start);
  });
  return is_done ? std::nullopt : std::optional(bounds);
}

bool Agenda::is_certified(CertStep const& cert, u32 exponent) const {
  auto const [first, end] = findings.certs.equal_range(exponent);
  return std::any_of(first, end, [&](auto const& entry) {
    return entry.second.squarings == cert.squarings &&
           (cert.sha256.empty() || cert.sha256 == entry.second.start_sha256);
  });
}

bool Agenda::lacks_its_file(Order const& order, u32 exponent) const {
  return order.cert && order.cert->sha256.empty() && !is_certified(*order.cert, exponent);
}

void Agenda::add_steps(Order const& order, u32 exponent, std::vector<Step>& steps) {
  auto const add = [&](Step::Kind kind, double squarings) {
    steps.push_back({kind, exponent, &order, squarings,
                     kStepSeconds + costs_.of_squarings(exponent, squarings)});
  };
  if (order.cert && !order.cert->sha256.empty() && !is_certified(*order.cert, exponent))
    add(Step::Kind::cert, static_cast<double>(order.cert->squarings));
  if (order.factoring) {
    double cost = 0;
    for (FactorWindow const& gap : findings.coverage.gaps(window_of(order, exponent)))
      cost += costs_.of(gap);
    if (cost > 0) steps.push_back({Step::Kind::factoring, exponent, &order, 0, cost});
  }
  if (std::optional<mersenne::Bounds> const bounds = bounds_left(order, exponent))
    add(Step::Kind::pm1, costs_.pm1_squarings(exponent, *bounds));
  if (order.test && !findings.tests.contains(exponent) && !has_new_factor(order, exponent))
    add(Step::Kind::test, static_cast<double>(request_of(*order.test, exponent).iterations()));
}

std::vector<Step> Agenda::steps_left(u32 exponent) {
  std::vector<Step> steps;
  for (Order const& order : settings.orders_of(exponent)) add_steps(order, exponent, steps);
  if (findings.pending.contains(exponent)) {
    Step step{Step::Kind::gcd, exponent, nullptr, 0, Costs::of_gcd(exponent)};
    Task const task = task_of(step);
    if (int const power = task.proof_power; power > 0) {
      step.kind = Step::Kind::proof;
      step.squarings =
          mersenne::proof_building_cost(power) + mersenne::proof_verifying_cost(exponent, power);
      step.cost = 10 * kStepSeconds + costs_.of_squarings(exponent, step.squarings);
    } else {
      // The P-1 that left this gcd has no row yet.
      std::erase_if(steps, [&](Step const& other) {
        return other.kind == Step::Kind::pm1 && bounds_left(*other.order, exponent) == task.bounds;
      });
    }
    steps.push_back(step);
  }
  std::ranges::stable_sort(steps, {}, &Step::kind);
  return steps;
}

bool Agenda::is_finished(Order const& order, u32 exponent) {
  std::vector<Step> steps;
  add_steps(order, exponent, steps);
  bool const is_whole = !order.test || request_of(*order.test, exponent).is_whole();
  return steps.empty() && is_whole && !findings.pending.contains(exponent) &&
         !lacks_its_file(order, exponent) && difference(order, exponent).empty();
}

bool Agenda::is_spent(u32 exponent, int power) const {
  if (findings.pending.contains(exponent)) return false;
  // An exponent that has left the deck may come back to its test.
  return power == 0 || findings.tests.contains(exponent) ||
         std::ranges::any_of(settings.orders_of(exponent), [&](Order const& order) {
           return order.test && has_new_factor(order, exponent);
         });
}

Task Agenda::task_of(Step const& step) {
  u32 const exponent = step.exponent;
  Task task;
  if (step.order == nullptr) task = cluster::Message::parse(findings.pending.at(exponent).task);
  task.transform = costs_.transform();
  if (step.order == nullptr) return task;

  Order const& order = *step.order;
  task.exponent = exponent;
  task.known_factors = text_of(order.known_factors);
  task.id = order.id;
  if (step.kind == Step::Kind::pm1) {
    task.bounds = bounds_left(order, exponent).value();
    task.b2_start = order.pm1->b2_start;
  } else if (step.kind == Step::Kind::cert) {
    task.iterations = order.cert->squarings;
    task.start_file = order.cert->file;
    task.start_sha256 = order.cert->sha256;
  } else {
    mersenne::TestRequest const request = request_of(*order.test, exponent);
    task.method = request.method;
    task.iterations = request.iterations();
    if (request.method == mersenne::Method::prp && request.is_whole()) {
      task.proof_power = mersenne::possible_proof_power(
          exponent, settings.proof_power.value_or(mersenne::default_proof_power(exponent)));
    }
  }
  return task;
}

}  // namespace cyclotome::workloads::mersenne_job
