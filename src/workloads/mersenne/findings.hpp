// All that a run has learnt of its exponents, and the tables that hold it.
#pragma once

#include <map>

#include "store/results.hpp"
#include "workloads/mersenne/coverage.hpp"
#include "workloads/mersenne/reports.hpp"

namespace cyclotome::workloads::mersenne_job {

struct Findings {
  enum class Source { trial_factor, pm1, known };

  Coverage coverage;
  std::map<std::pair<u32, mpz_class>, Source> factors;
  std::multimap<u32, Pm1Row> pm1;
  std::map<u32, TestRow> tests;
  std::multimap<u32, CertRow> certs;
  std::map<u32, PendingRow> pending;
  Reports reports;

  /// Ascending.
  [[nodiscard]] Factors factors_of(u32 exponent) const;

  /// Makes the lines that claim these levels, which are finished, less any that a line has claimed.
  /// Tells whether there was one to make.
  bool report_levels(u32 exponent, int from_bits, int to_bits, std::string const& id,
                     Reports::Stamp const& stamp = Reports::Stamp::now());
  /// Likewise for trial factoring's finds that no line names, with no claim to a range.
  bool report_loose_factors(u32 exponent, Reports::Stamp const& stamp = Reports::Stamp::now());

  [[nodiscard]] store::Tables tables() const;
  static Findings of(store::Results const& results, std::filesystem::path const& output);
};

}  // namespace cyclotome::workloads::mersenne_job
