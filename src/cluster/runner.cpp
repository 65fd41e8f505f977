#include "cluster/runner.hpp"

#include <thread>

#include "cluster/attendant.hpp"
#include "cluster/letters.hpp"
#include "cluster/log.hpp"

namespace cyclotome::cluster {
namespace {

/// The second thread of every rank.
void converse(World const& world, Attendant& attendant, Coordinator* coordinator) try {
  using std::chrono::milliseconds;
  // Others wait on the coordinator, and nobody on an attendant.
  Backoff backoff(milliseconds(coordinator != nullptr && world.size() > 1 ? 1 : 10));
  while (!attendant.is_dismissed()) {
    bool is_lively = attendant.step();
    // A bounded number, so that a flood of letters delays no deadline.
    for (int count = 0; count < 64; ++count) {
      std::optional<World::Letter> letter = world.poll();
      if (!letter) break;
      Kind const kind = kind_of(letter->message);
      is_lively |= kind != Kind::progress;
      if (kind > Kind::dismiss && coordinator != nullptr) {
        coordinator->read(*letter);
      } else {
        attendant.read(std::move(letter->message));
      }
    }
    if (coordinator != nullptr) coordinator->step();
    if (is_lively) {
      backoff.reset();
    } else {
      attendant.wait(backoff.next());
    }
  }
  attendant.leave();
} catch (std::exception const& error) {
  world.abort(report(error));
}

}  // namespace

int run_campaign(World const& world, Worker& worker, Saving const& saving,
                 Leadership const* leadership) {
  std::optional<Coordinator> coordinator;
  if (leadership != nullptr) coordinator.emplace(world, *leadership, saving);
  Attendant attendant(world, worker, saving);
  std::jthread const second(
      [&] { converse(world, attendant, coordinator ? &*coordinator : nullptr); });
  return attendant.work();
}

}  // namespace cyclotome::cluster
