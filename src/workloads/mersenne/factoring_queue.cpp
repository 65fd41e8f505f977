#include "workloads/mersenne/factoring_queue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cyclotome::workloads::mersenne_job {

using mersenne::FactorWindow;

FactoringQueue::Stage FactoringQueue::next_stage(u32 exponent, Order const& order) const {
  // A third of all exponents have a factor within the first few k, and need no more.
  constexpr u128 kFirstStageSize = 1 << 15;
  Coverage const& coverage = agenda_.findings.coverage;
  FactorWindow const wanted = agenda_.window_of(order, exponent);
  FactorWindow const gap = coverage.gaps(wanted).at(0);
  int const first_level = level_of(exponent, gap.first_k);
  int level = first_level;
  for (; level < level_of(exponent, gap.last_k); ++level) {
    FactorWindow const wider = gap.within(0, level + 1);
    if (gap.first_k == wanted.first_k ? wider.size() > kFirstStageSize
                                      : agenda_.costs().of(wider) > unit_seconds_)
      break;
  }
  Stage stage{{gap.within(0, level)}, !order.factoring->all_factors};
  if (level == first_level) stage.unissued = coverage.gaps(wanted.within(0, level));
  std::ranges::reverse(stage.unissued);
  return stage;
}

cluster::Unit FactoringQueue::next_unit() {
  constexpr std::size_t kMaxUnitWindows = 4096;
  cluster::Unit unit{
      {}, 0, "candidates", 0, fmt::format("trial factoring of M{}", waiting_.back().first)};
  cluster::Message& windows = unit.task[name_of(Step::Kind::factoring)];
  while (!empty() && unit.cost < unit_seconds_ / 2 && windows.size() < kMaxUnitWindows) {
    auto const [exponent, order] = waiting_.back();
    if (!is_in_a_stage(exponent)) stages_.emplace(exponent, next_stage(exponent, *order));
    Stage& stage = stages_.at(exponent);
    FactorWindow& rest = stage.unissued.back();
    FactorWindow window = rest;
    if (double const parts = std::ceil(agenda_.costs().of(window) / unit_seconds_); parts > 1)
      window.last_k = window.first_k + window.size() / static_cast<u128>(parts);
    rest.first_k += window.size();
    if (rest.empty()) stage.unissued.pop_back();
    if (stage.unissued.empty()) waiting_.pop_back();
    ++stage.running;
    windows.push_back(window);
    unit.cost += agenda_.costs().of(window);
    unit.amount += static_cast<double>(window.size());
  }
  return unit;
}

Factors FactoringQueue::record(FactorWindow const& window, std::vector<Find> const& finds) {
  Findings& findings = agenda_.findings;
  Stage& stage = stages_.at(window.exponent);
  int last_level = mersenne::kMaxFactorBits;
  Factors news;
  // They are in ascending order.
  for (Find const& find : finds) {
    if (find.bits > last_level) break;
    if (stage.stops_at_a_find) last_level = find.bits;
    int& found_bits = findings.coverage.at(window.exponent).found_bits;
    if (found_bits == 0 || find.bits < found_bits) found_bits = find.bits;
    for (mpz_class const& prime : factors_in(find.primes)) {
      if (findings.factors.try_emplace({window.exponent, prime}, Findings::Source::trial_factor)
              .second)
        news.push_back(prime);
    }
  }
  findings.coverage.add(window.within(0, last_level));
  if (--stage.running == 0 && stage.unissued.empty()) stages_.erase(window.exponent);
  return news;
}

}  // namespace cyclotome::workloads::mersenne_job
