// The GIMPS result lines of a run. Each is fixed when its work ends, so its text never changes.
#pragma once

#include <bitset>
#include <map>

#include "cyclotome/mersenne/trial_factoring.hpp"
#include "gimps/result_line.hpp"
#include "workloads/mersenne/factor_lists.hpp"
#include "workloads/mersenne/rows.hpp"

namespace cyclotome::workloads::mersenne_job {

struct ReportRow {
  u32 exponent = 0;
  u32 form = 0;
  u64 timestamp = 0;
  std::string factors;

  static constexpr std::tuple kFields{
      Field{"exponent", &ReportRow::exponent}, Field{"form", &ReportRow::form},
      Field{"timestamp", &ReportRow::timestamp}, Field{"factors", &ReportRow::factors}};
};

class Reports {
 public:
  /// Bit b stands for the level that ends at b bits.
  using Levels = std::bitset<mersenne::kMaxFactorBits + 1>;

  /// Who made a line, and when.
  struct Stamp {
    std::string version;
    u64 time;

    static Stamp now();
  };

  void add(u32 exponent, gimps::Form form, Factors const& factors, std::string const& id,
           Stamp const& stamp = Stamp::now());

  [[nodiscard]] Levels claimed_levels(u32 exponent) const;
  [[nodiscard]] bool names(u32 exponent, mpz_class const& factor) const;

  /// Calls f(key, row) in order of exponent. A key is short, and names one line for good.
  void each(std::function<void(std::string const&, ReportRow const&)> const& f) const;
  [[nodiscard]] std::string line_of(ReportRow const& row) const;

  void write(store::Tables& tables) const;
  void read(store::Tables const& tables);

 private:
  struct Form {
    std::string text;
    std::pair<int, int> claimed_bits;
  };

  u32 number_of(gimps::Form const& form);

  std::multimap<u32, ReportRow> rows_;
  std::vector<Form> forms_;
  std::map<std::string, u32> numbers_;
};

}  // namespace cyclotome::workloads::mersenne_job
