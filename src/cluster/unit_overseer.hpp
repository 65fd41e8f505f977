// Times and writes one unit's checkpoints, and passes word between it and the attendant's thread.
#pragma once

#include <atomic>
#include <future>

#include "cluster/work.hpp"

namespace cyclotome::cluster {

struct Saving {
  std::filesystem::path output;
  double seconds;
};

/// What the two threads share.
struct UnitState {
  std::atomic<double> fraction = 0;
  std::atomic<double> resumed = 0;
  std::atomic<bool> must_stop = false;
  std::atomic<bool> knows_to_stop = false;
};

class UnitOverseer final : public Overseer {
 public:
  UnitOverseer(Saving const& saving, std::string const& checkpoint, UnitState& state);

  void report(double fraction) override;
  bool must_stop() override;
  [[nodiscard]] double save_seconds() const override { return seconds_; }
  std::optional<store::Checkpoint> saved() override;
  bool save_due() override;
  void save(store::Checkpoint checkpoint) override;

  /// Waits for the write in progress, and throws if it failed.
  void finish_writing();

 private:
  double seconds_;
  store::CheckpointFiles files_;
  UnitState& state_;
  bool has_just_resumed_ = false;
  double last_save_;
  double write_seconds_ = 0;
  std::future<double> writing_;
};

}  // namespace cyclotome::cluster
