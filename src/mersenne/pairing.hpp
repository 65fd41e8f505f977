// Which products P-1's second stage takes. The term x^((mD)^2) - x^(j^2) serves both mD - j and
// mD + j. The more baby steps j there are, the more primes find a partner (Atnashev and Woltman).
#pragma once

#include <primesieve.hpp>
#include <set>
#include <vector>

#include "cyclotome/mersenne/pm1.hpp"

namespace cyclotome::mersenne {

struct Steps {
  /// The giant step, its ratio and one to multiply with.
  static constexpr int kOtherOperands = 3;

  u64 giant;  ///< D, with no prime factor above B1
  u64 reach;  ///< baby steps are the j below this that are prime to D; a multiple of D / 2

  [[nodiscard]] std::vector<u64> babies() const;
};

struct StepChoice {
  Steps steps;
  double cost;  ///< in squarings
};

/// The cheapest steps for the primes in (from, B2], with room for so many operands.
StepChoice choose_steps(Bounds const& bounds, u64 from, double operands);

/// Deals the primes in (from, to] to the giant steps in turn, pairing each as early as it can be.
class PrimePairs {
 public:
  PrimePairs(Steps const& steps, u64 from, u64 to);

  /// The m that `next` gives the terms of.
  [[nodiscard]] u64 giant() const { return giant_; }
  /// Earlier giant steps have served every prime up to this.
  [[nodiscard]] u64 covered() const;
  /// The j of one giant step's terms.
  std::vector<u64> next();

 private:
  Steps steps_;
  u64 from_;
  u64 to_;
  u64 giant_;
  primesieve::iterator sieve_;
  u64 upcoming_;
  std::set<u64> open_;  ///< primes within reach that no term has served
};

}  // namespace cyclotome::mersenne
