// One rank's side of a run. Its units run on the thread that started Kokkos, while a second thread
// talks to rank 0, so that a rank can seal its output, or stop, in the middle of a long kernel.
#pragma once

#include <condition_variable>
#include <mutex>

#include "cluster/unit_overseer.hpp"
#include "cluster/world.hpp"

namespace cyclotome::cluster {

class Attendant {
 public:
  Attendant(World const& world, Worker& worker, Saving saving);

  /// For the first thread: runs units until the rank is dismissed, and gives the exit status.
  int work();

  // For the second thread.
  void read(Message letter);
  /// Sends what there is to send, and says whether there was anything.
  bool step();
  /// Ends early if a unit does.
  void wait(std::chrono::microseconds longest);
  [[nodiscard]] bool is_dismissed() const { return exit_status_.has_value(); }
  /// Lets `work` return, or ends the process if a unit is still running.
  void leave();

 private:
  struct Stop {
    double time;
    double patience;
  };

  Message run(Message const& order);
  bool send_outcome();
  void send_progress();
  void start_sealing();
  bool finish_sealing();
  [[nodiscard]] bool has_waited_enough() const;

  World const& world_;
  Worker& worker_;
  Saving saving_;
  UnitState unit_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Message> order_;
  std::optional<Message> outcome_;  ///< a letter, or null for a unit that was stopped
  bool may_return_ = false;

  // The second thread's alone.
  bool is_busy_ = false;
  bool can_save_ = false;
  double next_report_ = 0;
  bool has_passed_on_signal_ = false;
  std::future<Message> sealing_;
  bool is_last_seal_ = false;
  std::optional<Stop> stop_;
  std::optional<int> exit_status_;
};

}  // namespace cyclotome::cluster
