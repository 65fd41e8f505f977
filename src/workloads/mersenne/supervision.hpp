// Joins the library's pauses to the runner's overseer.
#pragma once

#include <chrono>

#include "cluster/work.hpp"
#include "cyclotome/mersenne/context.hpp"

namespace cyclotome::workloads::mersenne_job {

/// Thrown once a unit that must stop has saved.
struct Stopped {};

/// One piece of a unit.
class Supervision {
 public:
  Supervision(cluster::Piece& piece, u32 exponent, std::function<bool()> const& must_stop,
              mersenne::SquarerMaker const& new_squarer);
  Supervision(Supervision const&) = delete;
  Supervision& operator=(Supervision const&) = delete;

  /// Resumes from the piece's checkpoint, saves when that is due, and throws Stopped.
  [[nodiscard]] mersenne::Context const& context() const { return context_; }
  /// Of all its starts.
  [[nodiscard]] double seconds() const;

  /// Makes lasting whatever a checkpoint counts as done.
  std::function<void()> before_saving = [] {};

 private:
  void save(mersenne::State const& state);

  cluster::Piece& piece_;
  mersenne::Context context_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace cyclotome::workloads::mersenne_job
