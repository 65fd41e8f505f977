#include "cluster/runner.hpp"

#include <fmt/format.h>

#include <deque>
#include <future>
#include <numeric>

#include "cluster/log.hpp"
#include "deck/input_error.hpp"

namespace cyclotome::cluster {
namespace {

using namespace std::chrono_literals;

constexpr auto kProgressInterval = 200ms;
/// With no other rank to answer, the second thread has only the display and the saves to see to.
constexpr auto kSoloInterval = 20ms;

/// Rank 0's second thread.
class Coordinator {
 public:
  Coordinator(World const& world, Leadership const& leadership, Dispatcher& dispatcher)
      : world_(world),
        leadership_(leadership),
        dispatcher_(dispatcher),
        waiting_(world.size() - 1),
        next_save_(leadership.save_seconds) {
    std::iota(waiting_.begin(), waiting_.end(), 1);
  }

  /// `own_work` holds the outcome of rank 0's units.
  void run(std::future<void> own_work) {
    try {
      for (Backoff backoff; dismissed_ < world_.size() - 1 || own_work.valid(); backoff.sleep()) {
        while (std::optional<World::Letter> const letter = world_.poll()) {
          read(*letter);
          backoff.reset();
        }
        answer_waiting_ranks();
        watch(own_work);
        keep_appointments();
      }
    } catch (std::exception const& error) {
      save_and_abort(report(error));
    }
  }

 private:
  [[noreturn]] void fail(int rank, std::string const& reason) const {
    throw std::runtime_error(fmt::format("{}: {}", leadership_.rank_names.at(rank), reason));
  }

  void read(World::Letter const& letter) {
    if (letter.message.contains("bad_input"))
      throw deck::InputError(letter.message.at("bad_input").get<std::string>());
    if (letter.message.contains("failure")) fail(letter.sender, letter.message.at("failure"));
    if (letter.message.contains("progress")) {
      dispatcher_.note_progress(letter.sender, letter.message.at("progress"));
    } else {
      dispatcher_.finish(letter.sender, letter.message.at("result"));
      waiting_.push_back(letter.sender);
    }
  }

  void answer_waiting_ranks() {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      std::optional<Message> const task = dispatcher_.assign(waiting_.front());
      if (!task) return;
      world_.send(waiting_.front(), *task);
      if (task->is_null()) ++dismissed_;
    }
  }

  void watch(std::future<void>& own_work) const {
    if (!own_work.valid() ||
        own_work.wait_for(world_.size() == 1 ? kSoloInterval : 0ms) != std::future_status::ready)
      return;
    try {
      own_work.get();
    } catch (deck::InputError const&) {
      throw;
    } catch (std::exception const& error) {
      fail(0, error.what());
    }
  }

  void keep_appointments() {
    if (display_.due(dispatcher_.seconds())) display_.show(dispatcher_.progress());
    if (double const started = dispatcher_.seconds(); started >= next_save_) {
      leadership_.save(dispatcher_.snapshot());
      // However short the interval, saving takes at most a tenth of the time.
      next_save_ =
          started + std::max(leadership_.save_seconds, 10 * (dispatcher_.seconds() - started));
    }
  }

  [[noreturn]] void save_and_abort(int exit_status) const {
    try {
      leadership_.save(dispatcher_.snapshot());
    } catch (std::exception const&) {
      log_error("the work since the last save could not be kept");
    }
    world_.abort(exit_status);
  }

  World const& world_;
  Leadership const& leadership_;
  Dispatcher& dispatcher_;
  ProgressDisplay display_{output_is_terminal()};
  std::deque<int> waiting_;
  int dismissed_ = 0;
  double next_save_;
};

void work_on_rank_zero(Dispatcher& dispatcher, Worker const& worker) {
  for (Backoff backoff;;) {
    std::optional<Message> const task = dispatcher.assign(0);
    if (!task) {
      backoff.sleep();
      continue;
    }
    if (task->is_null()) return;
    dispatcher.finish(
        0, worker(*task, [&](double fraction) { dispatcher.note_progress(0, fraction); }));
    backoff.reset();
  }
}

}  // namespace

void lead(World const& world, Worker const& worker, Leadership const& leadership) {
  Dispatcher dispatcher(leadership.campaign, world.size());
  // Kernels stay on the thread that started Kokkos.
  std::packaged_task<void()> own_work([&] { work_on_rank_zero(dispatcher, worker); });
  Coordinator coordinator(world, leadership, dispatcher);
  std::thread thread(&Coordinator::run, &coordinator, own_work.get_future());
  own_work();
  thread.join();
  leadership.save(dispatcher.snapshot());
  log_info(fmt::format("finished in {}: {}", format_duration(dispatcher.seconds()),
                       dispatcher.progress().summary));
}

void follow(World const& world, Worker const& worker) {
  auto last_report = std::chrono::steady_clock::now();
  auto const send_progress = [&](double fraction) {
    auto const now = std::chrono::steady_clock::now();
    if (now - last_report < kProgressInterval) return;
    last_report = now;
    world.send(0, {{"progress", fraction}});
  };
  for (Message task = world.receive(0); !task.is_null(); task = world.receive(0)) {
    try {
      world.send(0, {{"result", worker(task, send_progress)}});
    } catch (deck::InputError const& error) {
      world.send(0, {{"bad_input", error.what()}});
    } catch (std::exception const& error) {
      world.send(0, {{"failure", error.what()}});
    }
  }
}

}  // namespace cyclotome::cluster
