// All that a run has learnt of its exponents, and the tables that hold it.
#pragma once

#include <map>
#include <set>

#include "workloads/mersenne/messages.hpp"

namespace cyclotome::workloads::mersenne_job {

struct Findings {
  struct Exponent {
    u32 value;
    int from_bits;
    int to_bits;  ///< how far factoring has got
  };

  std::vector<Exponent> exponents;  ///< ascending
  std::map<u32, std::set<mpz_class>> factors;
  std::map<u32, TestRow> tests;
  /// A window of k covers no whole level, so its tables show an empty range of bits.
  bool covers_whole_levels = true;

  [[nodiscard]] Exponent& at(u32 exponent);

  [[nodiscard]] store::Tables tables() const;
  /// From the tables of a run over the same exponents.
  void restore(store::Tables const& tables);
};

}  // namespace cyclotome::workloads::mersenne_job
