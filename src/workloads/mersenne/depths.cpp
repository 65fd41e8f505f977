#include "workloads/mersenne/depths.hpp"

#include <cmath>
#include <limits>

namespace cyclotome::workloads::mersenne_job {
namespace {

using mersenne::FactorWindow;

/// Sets the row's bounds to the best after trial factoring to its depth, and gives the time that
/// the exponent is then likely to take.
double choose_bounds(Costs const& costs, DepthRow& row) {
  u32 const exponent = row.exponent;
  double const test = costs.of_squarings(exponent, exponent);
  if (row.tests_saved == 0) return test;
  double const tests = row.tests_saved * test;
  double best = std::numeric_limits<double>::infinity();
  for (u64 scale = 1; scale <= exponent; scale *= 10) {
    for (u64 const digits : {10, 12, 15, 20, 25, 30, 40, 50, 60, 80}) {
      u64 const b1 = digits * scale;
      // Bounds that cost under a thousandth of the tests, or over a tenth, are never the best.
      double const share = static_cast<double>(b1) / (row.tests_saved * exponent);
      if ((share < 3e-4 || share > 0.07 || b1 > mersenne::kMaxB1) && b1 > 10) continue;
      for (u64 const ratio : {1, 5, 10, 15, 20, 30, 40}) {
        mersenne::Bounds const bounds{b1, b1 * ratio};
        double const time = costs.of_squarings(exponent, costs.pm1_squarings(exponent, bounds)) +
                            Costs::of_gcd(exponent) +
                            (1 - pm1_chance(exponent, row.to_bits, bounds)) * tests;
        if (time >= best) continue;
        best = time;
        row.b1 = bounds.b1;
        row.b2 = bounds.b2;
      }
    }
  }
  row.pm1_pays = best < tests;
  return std::min(best, tests);
}

/// Steps down to the last level that costs less than it saves.
void choose_depth(Costs const& costs, DepthRow& row) {
  u32 const exponent = row.exponent;
  auto const level_cost = [&](int bits) {
    return costs.of(FactorWindow::of_bits(exponent, bits - 1, bits));
  };
  // Past this bound even the cheapest k cost more than the tests, and a composite number has a
  // factor no larger than its square root.
  double const tests = std::max(row.tests_saved, 1.0) * costs.of_squarings(exponent, exponent);
  double const bound = std::log2(4.0 * exponent * tests / costs.of(FactorWindow{3, 1, 1}));
  row.to_bits = static_cast<int>(
      std::min<double>({mersenne::kMaxFactorBits, std::ceil(exponent / 2.0), bound}));
  while (row.to_bits > 1 && level_cost(row.to_bits) > tests / row.to_bits) --row.to_bits;
  // P-1 finds some of a level's factors anyway.
  for (double after = choose_bounds(costs, row); row.to_bits > 1;) {
    DepthRow shallower = row;
    --shallower.to_bits;
    double const without = choose_bounds(costs, shallower);
    if (level_cost(row.to_bits) + (1 - 1.0 / row.to_bits) * after <= without) break;
    row = shallower;
    after = without;
  }
}

}  // namespace

DepthRow const& Depths::choose(Costs const& costs, u32 exponent, int given_bits,
                               double tests_saved) {
  u32 const band = band_of(exponent);
  auto const [entry, is_new] = rows_.try_emplace(
      {band, given_bits, tests_saved}, DepthRow{band, given_bits, tests_saved, given_bits});
  if (is_new && given_bits == 0) choose_depth(costs, entry->second);
  if (is_new && given_bits != 0) choose_bounds(costs, entry->second);
  return entry->second;
}

void Depths::read(store::Tables const& tables) {
  for (DepthRow const& row : rows_of<DepthRow>(tables, "depths"))
    fixed_[{row.exponent, row.given_bits, row.tests_saved}] = row;
  rows_ = fixed_;
}

double factoring_chance(u32 exponent, int from_bits, int to_bits) {
  double const from = std::max<double>(from_bits, std::log2(2.0 * exponent));
  return std::max(0.0, 1 - from / std::min<double>(to_bits, exponent / 2.0));
}

}  // namespace cyclotome::workloads::mersenne_job
