#include "cluster/attendant.hpp"

#include <utility>

#include "cluster/letters.hpp"
#include "cluster/log.hpp"
#include "cluster/stopping.hpp"

namespace cyclotome::cluster {
namespace {

/// For a unit with nothing to save, in case it is about to end.
constexpr double kShortWaitSeconds = 0.2;

Message failure_letter(std::exception const& error) {
  return letter(Kind::failure, exit_status_of(error), error.what());
}

}  // namespace

Attendant::Attendant(World const& world, Worker& worker, Saving saving)
    : world_(world), worker_(worker), saving_(std::move(saving)) {}

int Attendant::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return order_ || may_return_; });
    if (!order_) return exit_status_.value_or(kFailed);
    Message const order = std::move(*order_);
    order_.reset();
    lock.unlock();
    Message outcome = run(order);
    lock.lock();
    outcome_ = std::move(outcome);
    changed_.notify_all();
  }
}

Message Attendant::run(Message const& order) try {
  UnitOverseer overseer(saving_, order.at(2), unit_);
  Message result = worker_.run(order.at(1), overseer);
  overseer.finish_writing();
  if (!result.is_null()) return letter(Kind::result, std::move(result));
  if (!unit_.must_stop) throw std::logic_error("a unit gave no result");
  return {};
} catch (std::exception const& error) {
  return failure_letter(error);
}

void Attendant::read(Message letter) {
  Kind const kind = kind_of(letter);
  if (kind == Kind::unit) {
    is_busy_ = true;
    std::vector<std::string> const names = letter.at(2);
    can_save_ = std::ranges::any_of(names, [](std::string const& name) { return !name.empty(); });
    unit_.fraction = unit_.resumed = 0;
    next_report_ = uptime() + 0.1;
    std::scoped_lock const lock(mutex_);
    order_ = std::move(letter);
    changed_.notify_all();
  } else if (kind == Kind::seal) {
    start_sealing();
  } else if (kind == Kind::stop) {
    stop_ = {uptime(), letter.at(1)};
    unit_.must_stop = true;
  } else {
    exit_status_ = letter.at(1);
  }
}

bool Attendant::step() {
  bool const has_sealed = finish_sealing();
  if (is_last_seal_) return has_sealed;
  bool const has_outcome = send_outcome();
  if (is_busy_ && uptime() >= next_report_) send_progress();
  if (!caught_signal().empty() && !std::exchange(has_passed_on_signal_, true)) {
    // The unit saves at once, since the signal may come of rank 0's death.
    unit_.must_stop = true;
    world_.send(0, letter(Kind::signal, caught_signal()));
  }
  if (!sealing_.valid() && has_waited_enough()) {
    is_last_seal_ = true;
    start_sealing();
    return true;
  }
  return has_sealed || has_outcome;
}

bool Attendant::send_outcome() {
  std::scoped_lock const lock(mutex_);
  if (!outcome_) return false;
  if (outcome_->is_null() || unit_.resumed > 0) send_progress();
  if (!outcome_->is_null()) world_.send(0, *outcome_);
  outcome_.reset();
  is_busy_ = false;
  return true;
}

// Rank 0 gets at most a thousand of these a second.
void Attendant::send_progress() {
  next_report_ = uptime() + std::max(0.2, world_.size() / 1000.0);
  world_.send(0, letter(Kind::progress, unit_.fraction.load(), unit_.resumed.load()));
}

bool Attendant::has_waited_enough() const {
  if (!stop_) return false;
  double const patience = !can_save_            ? kShortWaitSeconds
                          : unit_.knows_to_stop ? kSavingSeconds
                                                : stop_->patience;
  return !is_busy_ || uptime() - stop_->time > patience;
}

void Attendant::start_sealing() {
  sealing_ = std::async(std::launch::async, [this] { return worker_.seal(); });
}

bool Attendant::finish_sealing() {
  if (!has_ended(sealing_)) return false;
  Message sealed;
  try {
    sealed = sealing_.get();
  } catch (std::exception const& error) {
    world_.send(0, failure_letter(error));
  }
  world_.send(0, letter(is_last_seal_ ? Kind::stopped : Kind::sealed, std::move(sealed)));
  return true;
}

void Attendant::wait(std::chrono::microseconds longest) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, longest, [&] { return outcome_ && !is_last_seal_; });
}

void Attendant::leave() {
  std::scoped_lock const lock(mutex_);
  if (is_busy_ && !outcome_) world_.leave(exit_status_.value_or(kFailed));
  may_return_ = true;
  changed_.notify_all();
}

}  // namespace cyclotome::cluster
