// Shares the disk among the proofs of all ranks.
#pragma once

#include <map>

#include "workloads/mersenne/agenda.hpp"

namespace cyclotome::workloads::mersenne_job {

class ProofDisk {
 public:
  /// `other_bytes` are for the results and the checkpoints.
  ProofDisk(Setting const& setting, Agenda const& agenda, double other_bytes);

  /// The most that a test holds at once: its residues, its proof, and that proof's checkpoints.
  static double peak_bytes(u32 exponent, int power);
  static double file_bytes(u32 exponent, int power);

  /// What proofs may still take.
  [[nodiscard]] double room() const;
  [[nodiscard]] double held() const { return held_; }
  /// The highest power up to `wanted` that leaves as much room for each of `sharers` tests. A test
  /// that has begun keeps the power that it had.
  [[nodiscard]] int power_for(u32 exponent, int wanted, std::size_t sharers) const;
  void reserve(u32 exponent, int power);
  /// The residues are gone, and a proof of this power stays.
  void release(u32 exponent, int power);
  [[nodiscard]] std::size_t reservations() const { return powers_.size(); }

 private:
  double budget_;
  double held_ = 0;
  std::map<u32, int> powers_;
};

}  // namespace cyclotome::workloads::mersenne_job
