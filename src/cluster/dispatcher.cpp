#include "cluster/dispatcher.hpp"

namespace cyclotome::cluster {

Dispatcher::Dispatcher(Campaign& campaign, int ranks) : campaign_(campaign), accounts_(ranks) {}

std::optional<Message> Dispatcher::assign(int rank) {
  std::scoped_lock const lock(mutex_);
  if (std::optional<Unit> unit = campaign_.next_unit()) {
    return std::make_optional(
        running_.emplace(rank, Running{std::move(*unit), seconds()}).first->second.unit.task);
  }
  complete_ = running_.empty();
  return complete_ ? std::make_optional(Message()) : std::nullopt;
}

void Dispatcher::note_progress(int rank, double fraction) {
  std::scoped_lock const lock(mutex_);
  running_.at(rank).fraction = fraction;
}

void Dispatcher::finish(int rank, Message const& result) {
  std::scoped_lock const lock(mutex_);
  Running const& running = running_.at(rank);
  campaign_.record(running.unit, result);
  cost_done_ += running.unit.cost;
  amounts_done_[running.unit.measure] += running.unit.amount;
  accounts_[rank].units += 1;
  accounts_[rank].busy_seconds += seconds() - running.started;
  running_.erase(rank);
}

double Dispatcher::seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

Progress Dispatcher::progress() const {
  std::scoped_lock const lock(mutex_);
  Outlook const outlook = campaign_.outlook();
  Progress progress{seconds(), cost_done_, outlook.cost_left, amounts_done_, outlook.summary};
  for (auto const& [rank, running] : running_) {
    progress.cost_done += running.fraction * running.unit.cost;
    progress.cost_left -= running.fraction * running.unit.cost;
    progress.amounts_done[running.unit.measure] += running.fraction * running.unit.amount;
  }
  progress.cost_left = std::max(progress.cost_left, 0.0);
  return progress;
}

Snapshot Dispatcher::snapshot() const {
  std::scoped_lock const lock(mutex_);
  return {complete_, campaign_.tables(), accounts_};
}

}  // namespace cyclotome::cluster
