#include "mersenne/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace cyclotome::mersenne {

std::vector<u64> Steps::babies() const {
  std::vector<u64> babies;
  for (u64 j = 1; j < reach; j += 2) {
    if (std::gcd(j, giant) == 1) babies.push_back(j);
  }
  return babies;
}

StepChoice choose_steps(Bounds const& bounds, u64 from, double operands) {
  struct Giant {
    int step;
    int totient;
    u64 largest_prime;
  };
  constexpr Giant kGiants[] = {{6, 2, 3},      {12, 4, 3},      {30, 8, 5},     {60, 16, 5},
                               {90, 24, 5},    {210, 48, 7},    {420, 96, 7},   {630, 144, 7},
                               {1050, 240, 7}, {2310, 480, 11}, {4620, 960, 11}};
  auto const range = static_cast<double>(bounds.b2 - from);
  double const density = 1 / std::log(static_cast<double>(from) + range / 2);
  StepChoice best{{}, std::numeric_limits<double>::infinity()};
  for (Giant const& giant : kGiants) {
    if (giant.largest_prime > bounds.b1) break;
    double const mirror_is_prime = std::min(1.0, density * giant.step / giant.totient);
    for (int const tries : {1, 2, 3, 4, 6, 8, 12, 16, 24}) {
      int const babies = tries * giant.totient / 2;
      if (babies > std::max(1.0, operands - Steps::kOtherOperands)) break;
      // Exact for one try, and a fit for more.
      double const single = (1 - mirror_is_prime) / (1 + 0.75 * (tries - 1) * mirror_is_prime);
      int const reach = tries * giant.step / 2;
      // A giant step costs three squarings, and so does each odd j up to the reach.
      double const cost =
          range * (density * (1 + single) / 2 + 3.0 / giant.step) + 1.5 * reach + babies + 150;
      if (cost < best.cost) best = {{static_cast<u64>(giant.step), static_cast<u64>(reach)}, cost};
    }
  }
  return best;
}

PrimePairs::PrimePairs(Steps const& steps, u64 from, u64 to)
    : steps_(steps),
      from_(from),
      to_(to),
      giant_((from + 1 + steps.reach) / steps.giant),
      sieve_(from - 1, to),
      upcoming_(sieve_.next_prime()) {
  // Versions of primesieve differ on whether the start is included.
  while (upcoming_ <= from) upcoming_ = sieve_.next_prime();
}

u64 PrimePairs::covered() const {
  return std::max(giant_ * steps_.giant, from_ + 1 + steps_.reach) - 1 - steps_.reach;
}

std::vector<u64> PrimePairs::next() {
  u64 const centre = giant_++ * steps_.giant;
  for (; upcoming_ <= std::min(to_, centre + steps_.reach); upcoming_ = sieve_.next_prime())
    open_.insert(open_.end(), upcoming_);
  std::vector<u64> terms;
  for (auto prime = open_.begin();
       prime != open_.end() && *prime < std::max(centre, covered() + 1);) {
    bool const is_paired = *prime < centre && open_.erase(2 * centre - *prime) != 0;
    // The next giant step cannot reach what this one must have covered.
    if (is_paired || *prime <= covered()) {
      terms.push_back(std::max(*prime, centre) - std::min(*prime, centre));
      prime = open_.erase(prime);
    } else {
      ++prime;
    }
  }
  return terms;
}

}  // namespace cyclotome::mersenne
