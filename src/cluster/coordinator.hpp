// Rank 0's side of a run: it hands out units, has all ranks seal before each save of the results,
// and ends the run. The end is the same whatever its cause: every rank saves and answers, the
// results are saved, and all get one exit status.
#pragma once

#include <deque>
#include <functional>
#include <future>

#include "cluster/status.hpp"
#include "cluster/stopping.hpp"
#include "cluster/unit_overseer.hpp"
#include "cluster/world.hpp"

namespace cyclotome::cluster {

struct Leadership {
  Campaign& campaign;
  std::vector<RankName> names;
  std::optional<Deadline> deadline;
  /// Runs beside the campaign, at the start, at every interval and at the end.
  std::function<void(Snapshot)> save;
};

class Coordinator {
 public:
  /// Starts the campaign, and saves it once.
  Coordinator(World const& world, Leadership const& leadership, Saving saving);

  void read(World::Letter const& letter);
  void step();

 private:
  /// Turns what `action` throws into the end of the run.
  void guarded(std::function<void()> const& action);
  void fail(int exit_status, std::string const& reason);
  void stop(int exit_status, std::string const& cause, double patience);
  void send_to_all(Message const& letter) const;

  void hand_out_units();
  void keep_saving();
  void keep_showing();
  void start_save(bool complete);
  void finish_save();
  void finish_stopping();
  Status status(std::string const& state);

  World const& world_;
  Leadership const& leadership_;
  Saving saving_;
  Dispatcher dispatcher_;
  std::deque<int> idle_;
  bool may_have_units_ = true;

  double round_start_ = 0;
  double next_round_ = 0;
  std::optional<int> seals_awaited_;
  std::future<void> save_;

  PaceMeter meter_;
  ProgressDisplay display_;
  double next_status_ = 0;
  std::future<void> status_write_;

  std::optional<int> exit_status_;  ///< once the run is stopping
  std::string cause_;
  std::vector<std::string> errors_;
  double stop_time_ = 0;
  int stopped_ = 0;
  bool has_dismissed_ = false;
};

}  // namespace cyclotome::cluster
