// Times and writes one unit's checkpoints, and passes word between it and the attendant's thread.
#pragma once

#include <atomic>
#include <deque>
#include <future>

#include "cluster/work.hpp"

namespace cyclotome::cluster {

struct Saving {
  std::filesystem::path output;
  double seconds;
};

/// What the threads share.
struct UnitState {
  std::atomic<double> fraction = 0;
  std::atomic<double> resumed = 0;
  std::atomic<bool> must_stop = false;
  std::atomic<bool> knows_to_stop = false;
};

class UnitPiece final : public Piece {
 public:
  /// It counts for `share` of its unit.
  UnitPiece(Saving const& saving, std::string const& checkpoint, double share, UnitState& state);

  void report(double fraction) override;
  std::optional<store::Checkpoint> saved() override;
  bool save_due() override;
  void save(store::Checkpoint checkpoint) override;

  /// Waits for the write in progress, and throws if it failed.
  void finish_writing();

 private:
  double seconds_;
  std::optional<store::CheckpointFiles> files_;
  double share_;
  UnitState& state_;
  double fraction_ = 0;
  bool has_just_resumed_ = false;
  double last_save_;
  double write_seconds_ = 0;
  std::future<double> writing_;
};

class UnitOverseer final : public Overseer {
 public:
  UnitOverseer(Saving const& saving, std::vector<std::string> const& checkpoints, UnitState& state);

  void report(double fraction) override { state_.fraction = fraction; }
  bool must_stop() override;
  [[nodiscard]] double save_seconds() const override { return seconds_; }
  Piece& piece(std::size_t number) override { return pieces_.at(number); }

  void finish_writing();

 private:
  double seconds_;
  UnitState& state_;
  std::deque<UnitPiece> pieces_;
};

}  // namespace cyclotome::cluster
