// What P-1 costs, and how often it succeeds.
#include <cmath>
#include <numbers>
#include <numeric>

#include "mersenne/pairing.hpp"

namespace cyclotome::mersenne {
namespace {

/// Dickman's function: the share of numbers n with no prime factor above n^(1 / u).
double dickman(double u) {
  constexpr int kPerUnit = 64;
  constexpr int kLastUnit = 12;
  // u * rho(u) is the integral of rho from u - 1 to u, here by the trapezium rule.
  static std::vector<double> const kTable = [] {
    std::vector<double> rho(kPerUnit + 1, 1.0);
    for (int i = kPerUnit + 1; i <= kLastUnit * kPerUnit; ++i) {
      double const sum =
          std::accumulate(rho.end() - kPerUnit + 1, rho.end(), rho[i - kPerUnit] / 2);
      rho.push_back(sum / (i - 0.5));
    }
    return rho;
  }();
  if (u < 0 || u >= kLastUnit) return 0;
  auto const i = static_cast<std::size_t>(u * kPerUnit);
  return std::lerp(kTable[i], kTable[i + 1], u * kPerUnit - static_cast<double>(i));
}

}  // namespace

// Factors near 2^b have a density of 1 / b a bit. With k = B1^a, the first stage finds rho(a) of
// them, and the second adds the integral of rho(a - v) / v from 1 to log B2 / log B1.
double pm1_chance(u32 exponent, int bits, Bounds const& bounds) {
  constexpr int kParts = 6;
  double const log_b1 = std::log2(bounds.b1);
  double const part = (std::log2(std::max(bounds.b1, bounds.b2)) / log_b1 - 1) / kParts;
  double const least = std::log2(2.0 * exponent);
  double const from = std::max<double>(bits, least);
  double expected = 0;
  for (int step = 1; step < 8 * log_b1 && from + step < exponent / 2.0; step += 2) {
    double const a = (from + step - least) / log_b1;
    double found = dickman(a);
    for (int i = 0; i < kParts; ++i) {
      double const v = 1 + (i + 0.5) * part;
      found += dickman(a - v) / v * part;
    }
    expected += 2 * found / (from + step);
  }
  return -std::expm1(-expected);
}

double pm1_cost(Bounds const& bounds, double operands) {
  double const first = std::numbers::log2e * static_cast<double>(bounds.b1) + 30;
  return first + (bounds.b2 > bounds.b1 ? choose_steps(bounds, bounds.b1, operands).cost : 0);
}

}  // namespace cyclotome::mersenne
