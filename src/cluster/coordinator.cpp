#include "cluster/coordinator.hpp"

#include <fmt/format.h>

#include <numeric>

#include "cluster/letters.hpp"
#include "cluster/log.hpp"

namespace cyclotome::cluster {
namespace {

/// Within the second that mpirun leaves between TERM and KILL.
constexpr double kEarlySaveSeconds = 0.4;
/// Not every launcher ends a job when one of its ranks dies.
constexpr double kSilenceSeconds = 900;

}  // namespace

Coordinator::Coordinator(World const& world, Leadership const& leadership, Saving saving)
    : world_(world),
      leadership_(leadership),
      saving_(std::move(saving)),
      dispatcher_(leadership.campaign, world.size()),
      idle_(world.size()),
      display_(output_is_terminal()) {
  std::ranges::iota(idle_, 0);
  // No part or checkpoint is ever without results that say whose it is.
  guarded([&] {
    status("running").write(saving_.output);
    round_start_ = uptime();
    start_save(false);
    finish_save();
  });
}

void Coordinator::guarded(std::function<void()> const& action) {
  try {
    action();
  } catch (std::exception const& error) {
    fail(exit_status_of(error), error.what());
  }
}

void Coordinator::fail(int exit_status, std::string const& reason) {
  if (std::ranges::contains(errors_, reason)) return;
  // Ranks that read further on may meet more bad input, and the first is enough.
  if (exit_status == kBadInput && exit_status_ == kBadInput) return;
  log_error(reason);
  errors_.push_back(reason);
  stop(exit_status, "", kSavingSeconds);
  if (errors_.size() == 1) exit_status_ = exit_status;
}

void Coordinator::stop(int exit_status, std::string const& cause, double patience) {
  if (exit_status_) return;
  exit_status_ = exit_status;
  cause_ = cause;
  stop_time_ = uptime();
  send_to_all(letter(Kind::stop, patience));
  if (exit_status == kStopped) log_info("saving and stopping: " + cause);
}

void Coordinator::send_to_all(Message const& letter) const {
  for (int rank = 0; rank < world_.size(); ++rank) world_.send(rank, letter);
}

void Coordinator::read(World::Letter const& letter) {
  int const rank = letter.sender;
  Message const& content = letter.message.at(1);
  Kind const kind = kind_of(letter.message);
  guarded([&] {
    if (kind == Kind::progress) {
      dispatcher_.note_progress(rank, content, letter.message.at(2));
    } else if (kind == Kind::result) {
      dispatcher_.finish(rank, content);
      idle_.push_back(rank);
      may_have_units_ = true;
    } else if (kind == Kind::failure) {
      std::string const place =
          content == kBadInput ? "" : leadership_.names[rank].full(rank) + ": ";
      fail(content, place + letter.message.at(2).get<std::string>());
    } else if (kind == Kind::signal) {
      stop(kStopped, content, kSavingSeconds);
    } else {
      if (kind == Kind::stopped) ++stopped_;
      if (kind == Kind::sealed && seals_awaited_) --*seals_awaited_;
      if (!content.is_null()) leadership_.campaign.record_sealed(content);
      may_have_units_ = true;
    }
  });
}

void Coordinator::step() {
  if (has_dismissed_) return;
  guarded([&] {
    if (auto const& deadline = leadership_.deadline; deadline && uptime() >= deadline->start_saving)
      stop(kStopped, deadline->cause, std::max(deadline->end - uptime(), 0.5));
    if (!exit_status_) hand_out_units();
    if (!exit_status_) keep_saving();
    keep_showing();
  });
  if (exit_status_) finish_stopping();
}

void Coordinator::hand_out_units() {
  for (; may_have_units_ && !idle_.empty(); idle_.pop_front()) {
    Unit const* const unit = dispatcher_.assign(idle_.front());
    may_have_units_ = unit != nullptr;
    if (unit == nullptr) break;
    world_.send(idle_.front(), letter(Kind::unit, unit->task, unit->checkpoints));
  }
  if (dispatcher_.all_idle()) stop(kFinished, "", 0);
}

void Coordinator::keep_saving() {
  if (has_ended(save_)) finish_save();
  if (save_.valid()) return;
  if (seals_awaited_ == 0) {
    seals_awaited_.reset();
    start_save(false);
  } else if (seals_awaited_ && uptime() - round_start_ > kSilenceSeconds) {
    fail(kFailed, fmt::format("{} rank(s) have died, or cannot reach the disk", *seals_awaited_));
  } else if (!seals_awaited_ && uptime() >= next_round_) {
    round_start_ = uptime();
    seals_awaited_ = world_.size();
    send_to_all(letter(Kind::seal));
  }
}

void Coordinator::start_save(bool complete) {
  save_ =
      std::async(std::launch::async, [this, snapshot = dispatcher_.snapshot(complete)]() mutable {
        std::vector<std::string> const spent = snapshot.spent_checkpoints;
        leadership_.save(std::move(snapshot));
        for (std::string const& name : spent) store::CheckpointFiles(saving_.output, name).remove();
      });
}

// Work is safe only once a round has ended, so the next starts that much sooner. However short the
// interval, rounds take at most a third of the time.
void Coordinator::finish_save() {
  if (save_.valid()) save_.get();
  double const length = uptime() - round_start_;
  next_round_ = round_start_ + std::max(saving_.seconds - length, 3 * length);
}

void Coordinator::keep_showing() {
  double const seconds = dispatcher_.seconds();
  if (display_.due(seconds)) display_.show(seconds, meter_.read(dispatcher_.progress()));
  if (has_ended(status_write_)) status_write_.get();
  if (seconds < next_status_ || status_write_.valid()) return;
  next_status_ = seconds + std::clamp(seconds / 4, 0.25, kStatusSeconds);
  status_write_ = std::async(std::launch::async,
                             [this, now = status("running")] { now.write(saving_.output); });
}

Status Coordinator::status(std::string const& state) {
  Progress const progress = dispatcher_.progress();
  return {state,
          cause_,
          errors_,
          progress.seconds,
          meter_.read(progress),
          leadership_.names,
          dispatcher_.accounts()};
}

void Coordinator::finish_stopping() {
  int const silent = world_.size() - stopped_;
  if (double const waited = uptime() - stop_time_; silent > 0 && waited < 2 * kSavingSeconds) {
    // A kill may come before the slowest rank has answered.
    if (waited > kEarlySaveSeconds && !save_.valid()) guarded([&] { start_save(false); });
    return;
  }
  if (silent > 0) fail(kFailed, fmt::format("{} rank(s) did not answer", silent));
  guarded([&] { finish_save(); });
  guarded([&] {
    start_save(exit_status_ == kFinished);
    finish_save();
  });
  std::string const state = exit_status_ == kFinished  ? "finished"
                            : exit_status_ == kStopped ? "stopped"
                                                       : "failed";
  Status const last = status(state);
  guarded([&] {
    if (status_write_.valid()) status_write_.wait();
    last.write(saving_.output);
  });
  log_info(fmt::format("{} {} {}: {}", state, state == "finished" ? "in" : "after",
                       format_duration(last.seconds), last.pace.summary));
  if (exit_status_ == kStopped) log_info("run the same command again to go on");
  if (silent > 0) world_.abort(kFailed);
  send_to_all(letter(Kind::dismiss, exit_status_.value_or(kFailed)));
  has_dismissed_ = true;
}

}  // namespace cyclotome::cluster
