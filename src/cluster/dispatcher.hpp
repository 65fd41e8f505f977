// Rank 0's books: which rank holds which unit, and how far each is. Any thread may call it.
#pragma once

#include <chrono>
#include <mutex>
#include <vector>

#include "cluster/progress.hpp"
#include "cluster/work.hpp"

namespace cyclotome::cluster {

struct RankAccount {
  std::uint64_t units = 0;
  double busy_seconds = 0;
};

struct Snapshot {
  bool complete;
  store::Tables tables;
  std::vector<RankAccount> ranks;
};

class Dispatcher {
 public:
  Dispatcher(Campaign& campaign, int ranks);

  /// A task for an idle rank; or a null message, if the job is done; or nothing, if it must wait.
  std::optional<Message> assign(int rank);
  void note_progress(int rank, double fraction);
  void finish(int rank, Message const& result);

  [[nodiscard]] double seconds() const;
  [[nodiscard]] Progress progress() const;
  [[nodiscard]] Snapshot snapshot() const;

 private:
  struct Running {
    Unit unit;
    double started;
    double fraction = 0;
  };

  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
  mutable std::mutex mutex_;
  Campaign& campaign_;
  std::map<int, Running> running_;
  std::vector<RankAccount> accounts_;
  double cost_done_ = 0;
  std::map<std::string, double> amounts_done_;
  bool complete_ = false;
};

}  // namespace cyclotome::cluster
