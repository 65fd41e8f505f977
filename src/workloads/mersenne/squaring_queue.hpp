// Makes units of every step but trial factoring.
#pragma once

#include <queue>

#include "cluster/work.hpp"
#include "workloads/mersenne/agenda.hpp"
#include "workloads/mersenne/proof_disk.hpp"

namespace cyclotome::workloads::mersenne_job {

/// Units are long beside the millisecond that a rank may wait for one.
inline constexpr double kMinUnitSeconds = 0.02;

class SquaringQueue {
 public:
  SquaringQueue(Agenda& agenda, ProofDisk& disk, std::size_t ranks)
      : agenda_(agenda), disk_(disk), ranks_(ranks) {}

  void push(Step const& step);
  /// Whether a gcd is waiting, or steps that fill a unit and take longer than this.
  [[nodiscard]] bool outweighs(double seconds) const;
  [[nodiscard]] bool empty() const { return waiting_.empty() && gcds_.empty(); }
  cluster::Unit next_unit(std::size_t idle_ranks);

  /// Of the tests that are left, those that no rank has taken. They will want disk too.
  i64 tests_to_come = 0;

 private:
  /// Proofs go first, to free their disk, and certifications, which are wanted soon. Then the
  /// longest.
  struct GoesLater {
    bool operator()(Step const& a, Step const& b) const;
  };

  [[nodiscard]] std::size_t company(Step const& step) const;
  Task take(Step const& step);
  cluster::Unit gcd_unit();

  Agenda& agenda_;
  ProofDisk& disk_;
  std::size_t ranks_;
  std::priority_queue<Step, std::vector<Step>, GoesLater> waiting_;
  std::queue<Step> gcds_;
};

}  // namespace cyclotome::workloads::mersenne_job
