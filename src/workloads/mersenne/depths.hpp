// How far to factor, so that an exponent is settled in the least expected time. A choice is kept in
// the results, so a run holds to it on any later device.
#pragma once

#include "workloads/mersenne/costs.hpp"
#include "workloads/mersenne/rows.hpp"

namespace cyclotome::workloads::mersenne_job {

struct DepthRow {
  // What was asked.
  u32 exponent = 0;        ///< the first of a band
  int given_bits = 0;      ///< 0 if the depth of trial factoring was to be chosen too
  double tests_saved = 0;  ///< 0 without P-1
  // What was chosen.
  int to_bits = 0;
  u64 b1 = 0;
  u64 b2 = 0;
  bool pm1_pays = false;

  static constexpr std::tuple kFields{Field{"exponent", &DepthRow::exponent},
                                      Field{"given_bits", &DepthRow::given_bits},
                                      Field{"tests_saved", &DepthRow::tests_saved},
                                      Field{"to_bits", &DepthRow::to_bits},
                                      Field{"b1", &DepthRow::b1},
                                      Field{"b2", &DepthRow::b2},
                                      Field{"pm1_pays", &DepthRow::pm1_pays}};
};

class Depths {
 public:
  DepthRow const& choose(Costs const& costs, u32 exponent, int given_bits, double tests_saved);
  /// Drops what was chosen since `read`, before the device was known.
  void reconsider() { rows_ = fixed_; }

  void write(store::Tables& tables) const { tables["depths"] = table_of(rows_); }
  void read(store::Tables const& tables);

 private:
  using Rows = std::map<std::tuple<u32, int, double>, DepthRow>;

  Rows fixed_;
  Rows rows_;
};

/// The chance of a factor in these levels: level b holds one about once in b times.
double factoring_chance(u32 exponent, int from_bits, int to_bits);

}  // namespace cyclotome::workloads::mersenne_job
