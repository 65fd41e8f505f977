// Which candidates trial factoring has tried: a run of whole bit levels for each exponent, and
// ranges of k outside it.
#pragma once

#include <map>
#include <vector>

#include "cyclotome/mersenne/trial_factoring.hpp"
#include "store/table.hpp"

namespace cyclotome::workloads::mersenne_job {

/// The bit length of the candidate 2kp + 1.
int level_of(u32 exponent, u128 k);

class Coverage {
 public:
  struct Levels {
    u32 exponent;
    int from_bits;
    int to_bits;
    int found_bits;  ///< the lowest level with a divisor, or 0
  };

  /// Ascending.
  [[nodiscard]] std::vector<Levels> const& exponents() const { return levels_; }
  [[nodiscard]] Levels const& at(u32 exponent) const;
  Levels& at(u32 exponent);
  /// Takes ascending exponents, and tells whether any was new.
  bool include(std::vector<u32> const& exponents);

  /// The parts of the window that have not been tried, ascending.
  [[nodiscard]] std::vector<mersenne::FactorWindow> gaps(mersenne::FactorWindow window) const;
  /// What has been tried outside the runs of whole levels.
  [[nodiscard]] std::vector<mersenne::FactorWindow> partial_levels() const;
  void add(mersenne::FactorWindow const& window);
  /// Counts levels that have been added in full as whole, if they touch the exponent's run.
  void join_levels(u32 exponent, int from_bits, int to_bits);

  void write(store::Tables& tables) const;
  void read(store::Tables const& tables);

 private:
  std::vector<Levels> levels_;
  /// From an exponent and a first k to the last k. No two touch.
  std::map<std::pair<u32, u128>, u128> ranges_;
};

}  // namespace cyclotome::workloads::mersenne_job
