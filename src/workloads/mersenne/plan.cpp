#include "workloads/mersenne/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cluster/log.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

double at_once(Agenda const& agenda, u32 exponent) {
  return std::min<double>(agenda.costs().company(exponent), agenda.settings.exponents.size());
}

struct Prospect {
  std::string work;
  double chance = 0;  ///< of a factor
};

Prospect prospect_of(Step const& step, Agenda& agenda, ProofDisk const& disk) {
  u32 const exponent = step.exponent;
  if (step.kind == Step::Kind::factoring) {
    mersenne::FactorWindow const window = agenda.window_of(*step.order, exponent);
    int const from = level_of(exponent, agenda.findings.coverage.gaps(window).at(0).first_k) - 1;
    int const to = level_of(exponent, window.last_k);
    if (step.order->factoring->k_range) return {fmt::format("a window of k, up to {} bits", to)};
    return {fmt::format("trial factoring to {} bits", to), factoring_chance(exponent, from, to)};
  }
  Task const task = agenda.task_of(step);
  if (step.kind == Step::Kind::pm1) {
    return {fmt::format("P-1 with B1 = {} and B2 = {}", task.bounds.b1, task.bounds.b2),
            pm1_chance(exponent, agenda.depth_before_pm1(*step.order, exponent), task.bounds)};
  }
  if (step.kind == Step::Kind::gcd) return {"the last gcd of P-1"};
  if (step.kind == Step::Kind::proof) return {fmt::format("a proof of power {}", task.proof_power)};
  if (step.kind == Step::Kind::cert) return {fmt::format("Cert of {} squarings", task.iterations)};
  std::string work = fmt::format("{} iterations of {}", task.iterations, name_of(task.method));
  if (task.proof_power == 0) return {work};
  int const power = disk.power_for(exponent, task.proof_power, 1);
  if (power == 0) return {work + ", with no room on disk for a proof"};
  return {fmt::format("{} and a proof of power {}, with {}B on disk for each running test", work,
                      power, cluster::format_count(ProofDisk::peak_bytes(exponent, power)))};
}

void describe_exponent(u32 exponent, Agenda& agenda, ProofDisk const& disk,
                       std::vector<std::string>& lines) {
  std::vector<Step> const steps = agenda.steps_left(exponent);
  double unfactored = 1;
  double expected = 0;
  bool squares = false;
  for (Step const& step : steps) {
    Prospect const prospect = prospect_of(step, agenda, disk);
    lines.push_back(fmt::format(
        "M{}: {}: about {}{}", exponent, prospect.work, cluster::format_duration(step.cost),
        prospect.chance > 0 ? fmt::format(", {:.1f}% chance of a factor", 100 * prospect.chance)
                            : ""));
    expected += unfactored * step.cost;
    unfactored *= 1 - prospect.chance;
    squares |= step.squarings > 0;
  }
  if (steps.size() > 1) {
    lines.push_back(fmt::format("M{}: about {} in all, on average", exponent,
                                cluster::format_duration(expected)));
  }
  if (!squares) return;
  mersenne::Transform const transform = agenda.costs().transform();
  std::optional<mersenne::Shape> const shape = shape_for(exponent, transform);
  lines.push_back(
      fmt::format("M{} is squared {}", exponent,
                  shape ? fmt::format("by {} in {} words", name_of(transform), shape->words())
                        : "directly, by GMP"));
  if (double const count = at_once(agenda, exponent); count > 1)
    lines.back() += fmt::format(", with up to {} exponents at once", count);
}

/// The largest exponent with an order of that kind, or 0.
template <class Kind>
u32 largest_with(Settings const& settings, Kind const& is_of_kind) {
  if (settings.work_file.empty())
    return is_of_kind(settings.deck_order) ? settings.exponents.back() : 0;
  auto const found =
      std::find_if(settings.exponents.rbegin(), settings.exponents.rend(),
                   [&](u32 p) { return std::ranges::any_of(settings.orders_of(p), is_of_kind); });
  return found == settings.exponents.rend() ? 0 : *found;
}

u32 largest_squared(Settings const& settings) {
  return largest_with(settings,
                      [](Order const& order) { return order.pm1 || order.test || order.cert; });
}

}  // namespace

std::vector<std::string> describe_plan(Agenda& agenda, ProofDisk const& disk) {
  std::vector<u32> const& exponents = agenda.settings.exponents;
  std::vector<std::string> lines = agenda.settings.describe_steps();
  if (exponents.empty()) return lines;
  lines.insert(lines.begin(), fmt::format("exponents: {}, from {} to {}", exponents.size(),
                                          exponents.front(), exponents.back()));
  // A deck's exponents are alike, and a work file's need not be.
  int left_to_show = agenda.settings.work_file.empty() ? 1 : 10;
  for (auto exponent = exponents.rbegin(); exponent != exponents.rend() && left_to_show > 0;
       ++exponent) {
    std::size_t const before = lines.size();
    describe_exponent(*exponent, agenda, disk, lines);
    if (lines.size() > before) --left_to_show;
  }
  return lines;
}

double device_bytes_of(Agenda const& agenda) {
  Settings const& settings = agenda.settings;
  auto const operand = [&](u32 exponent) {
    return exponent == 0 ? 0 : operand_bytes(exponent, agenda.costs().transform());
  };
  u32 const largest = largest_squared(settings);
  bool const factors =
      largest_with(settings, [](Order const& o) { return o.factoring.has_value(); }) > 0;
  double const pm1 =
      operand(largest_with(settings, [](Order const& o) { return o.pm1.has_value(); }));
  // The matrix, carries and twiddles come to five operands with the usual registers. A proof's
  // stack or P-1's table comes on top, and the latter never has use for 12,000.
  int const power =
      settings.proof_power.value_or(mersenne::default_proof_power(std::max(largest, 2U)));
  double const each = operand(largest) * at_once(agenda, largest);
  return (factors ? 60e6 : 1e6) + 5 * each +
         std::max(power * each, std::clamp(agenda.costs().pm1_bytes(), 4 * pm1,
                                           12'000 * pm1 * std::max(at_once(agenda, largest), 1.0)));
}

// The results have a spare, and are rewritten beside themselves. So are checkpoints, which hold up
// to seven residues.
double plain_disk_bytes(Agenda const& agenda, std::size_t ranks) {
  Settings const& settings = agenda.settings;
  u32 const largest = largest_squared(settings);
  auto const exponents = static_cast<double>(settings.exponents.size());
  double const checkpoint = largest == 0 ? 0 : 1e4 + 7.0 * largest / 8;
  return 3 *
         (5e4 + (largest == 0 ? 220 : 1200) * exponents +
          checkpoint * std::min(static_cast<double>(ranks) * at_once(agenda, largest), exponents));
}

}  // namespace cyclotome::workloads::mersenne_job
