#include "cluster/dispatcher.hpp"

#include <utility>

#include "cluster/stopping.hpp"

namespace cyclotome::cluster {
namespace {

void add_work(Progress& progress, Unit const& unit, double fraction, double resumed) {
  progress.cost_before += resumed * unit.cost;
  progress.cost_done += (fraction - resumed) * unit.cost;
  progress.amounts_done[unit.measure] += (fraction - resumed) * unit.amount;
}

}  // namespace

Dispatcher::Dispatcher(Campaign& campaign, int ranks)
    : campaign_(campaign), start_(uptime()), accounts_(ranks) {
  recorded_.cost_before = campaign.start(ranks);
}

Unit const* Dispatcher::assign(int rank) {
  std::optional<Unit> unit = campaign_.next_unit();
  if (!unit) return nullptr;
  return &running_.emplace(rank, Running{std::move(*unit), seconds()}).first->second.unit;
}

void Dispatcher::note_progress(int rank, double fraction, double resumed) {
  running_.at(rank).fraction = fraction;
  running_.at(rank).resumed = resumed;
}

void Dispatcher::finish(int rank, Message const& result) {
  Running const& running = running_.at(rank);
  campaign_.record(running.unit, result);
  add_work(recorded_, running.unit, 1, running.resumed);
  for (std::string const& name : running.unit.checkpoints) {
    if (!name.empty()) spent_checkpoints_.push_back(name);
  }
  accounts_[rank].units += 1;
  accounts_[rank].cost += (1 - running.resumed) * running.unit.cost;
  accounts_[rank].busy_seconds += seconds() - running.started;
  running_.erase(rank);
}

double Dispatcher::seconds() const { return uptime() - start_; }

Progress Dispatcher::progress() const {
  Outlook outlook = campaign_.outlook();
  Progress progress = recorded_;
  for (auto const& [rank, running] : running_) {
    add_work(progress, running.unit, running.fraction, running.resumed);
    outlook.cost_left -= running.fraction * running.unit.cost;
  }
  progress.seconds = seconds();
  progress.cost_left = std::max(outlook.cost_left, 0.0);
  progress.summary = outlook.summary;
  return progress;
}

std::vector<RankAccount> Dispatcher::accounts() const {
  std::vector<RankAccount> accounts = accounts_;
  for (auto const& [rank, running] : running_) {
    accounts[rank].busy_seconds += seconds() - running.started;
    accounts[rank].doing = running.unit.label.empty() ? running.unit.measure : running.unit.label;
    accounts[rank].fraction = running.fraction;
    accounts[rank].cost += (running.fraction - running.resumed) * running.unit.cost;
  }
  return accounts;
}

Snapshot Dispatcher::snapshot(bool complete) {
  return {complete, campaign_.tables(), accounts(), std::exchange(spent_checkpoints_, {})};
}

}  // namespace cyclotome::cluster
