// Rank 0's books: which rank holds which unit, and how far each is.
#pragma once

#include <vector>

#include "cluster/progress.hpp"
#include "cluster/work.hpp"

namespace cyclotome::cluster {

struct RankAccount {
  std::uint64_t units = 0;
  double busy_seconds = 0;
  std::string doing{};  ///< the label of its unit
  double fraction = 0;  ///< of that unit
  double cost = 0;      ///< of the work that it has done
};

struct Snapshot {
  bool complete;
  store::Tables tables;
  std::vector<RankAccount> ranks;
  /// Of the units that have finished since the last snapshot.
  std::vector<std::string> spent_checkpoints;
};

class Dispatcher {
 public:
  /// Starts the campaign.
  Dispatcher(Campaign& campaign, int ranks);

  /// A unit for an idle rank, or null if it must wait.
  Unit const* assign(int rank);
  /// `resumed` of the fraction came from a checkpoint.
  void note_progress(int rank, double fraction, double resumed);
  void finish(int rank, Message const& result);

  [[nodiscard]] bool all_idle() const { return running_.empty(); }
  [[nodiscard]] double seconds() const;
  [[nodiscard]] Progress progress() const;
  [[nodiscard]] std::vector<RankAccount> accounts() const;
  Snapshot snapshot(bool complete);

 private:
  struct Running {
    Unit unit;
    double started;
    double fraction = 0;
    double resumed = 0;
  };

  Campaign& campaign_;
  double start_;
  std::map<int, Running> running_;
  std::vector<RankAccount> accounts_;
  std::vector<std::string> spent_checkpoints_;
  Progress recorded_{};
};

}  // namespace cyclotome::cluster
