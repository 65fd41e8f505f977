// Cuts trial factoring into units.
//
// An exponent goes in *stages*: several cheap bit levels in one window, or one dear level cut over
// many units. A stage starts only when the one before has ended, and finds above the first level
// that has one are dropped, so the results depend on neither timing nor the size of units.
#pragma once

#include "workloads/mersenne/agenda.hpp"

namespace cyclotome::workloads::mersenne_job {

class FactoringQueue {
 public:
  FactoringQueue(Agenda& agenda, double unit_seconds)
      : agenda_(agenda), unit_seconds_(unit_seconds) {}

  [[nodiscard]] double unit_seconds() const { return unit_seconds_; }
  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  /// The last pushed goes first, so that exponents begun are finished.
  void push(Step const& step) { waiting_.emplace_back(step.exponent, step.order); }
  cluster::Unit next_unit();

  /// Adds to the findings, and gives the new factors.
  Factors record(mersenne::FactorWindow const& window, std::vector<Find> const& finds);
  [[nodiscard]] bool is_in_a_stage(u32 exponent) const { return stages_.contains(exponent); }

 private:
  struct Stage {
    std::vector<mersenne::FactorWindow> unissued;  ///< descending
    bool stops_at_a_find;
    int running = 0;
  };

  [[nodiscard]] Stage next_stage(u32 exponent, Order const& order) const;

  Agenda& agenda_;
  double unit_seconds_;
  std::vector<std::pair<u32, Order const*>> waiting_;
  std::map<u32, Stage> stages_;
};

}  // namespace cyclotome::workloads::mersenne_job
