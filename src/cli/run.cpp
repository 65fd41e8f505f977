#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/ranks.hpp"
#include "cli/request.hpp"
#include "cluster/log.hpp"
#include "cluster/runner.hpp"
#include "store/files.hpp"

namespace cyclotome::cli {
namespace {

/// Rank 0's hold on a run: its deck, and its output folder, locked.
class Run {
 public:
  explicit Run(DeckArguments const& arguments) : request_(arguments) {
    deck::Value const& folder = *request_.deck.root.find("output");
    try {
      std::filesystem::create_directories(request_.output);
      lock_.emplace(request_.output, O_RDONLY);
    } catch (std::system_error const& error) {
      folder.fail(fmt::format("cannot make {}: {}; name another folder", folder.scalar,
                              error.code().message()));
    }
    if (!lock_->try_lock())
      folder.fail(fmt::format("another run is using {}; wait for it, or name another folder",
                              folder.scalar));
    if (std::optional<store::Results> const earlier = request_.earlier_results()) {
      finished_ = earlier->complete;
      cluster::log_info(fmt::format(
          "{} {}", finished_ ? "nothing to do: the run has finished, in" : "resuming from",
          results_file()));
      if (!finished_) request_.job->restore(earlier->tables);
    }
    if (!finished_ && access(request_.output.c_str(), W_OK) != 0) {
      folder.fail(fmt::format("cannot write in {}; name another folder", folder.scalar));
    }
  }

  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] cluster::Message orders() const {
    return {{"job", request_.workload.name}, {"settings", request_.job->worker_settings()}};
  }

  void lead(cluster::World const& world, cluster::Worker const& worker,
            RankNames const& names) const {
    request_.job->start(world.size());
    for (std::string const& line : request_.job->plan()) cluster::log_info(line);
    auto const save = [&](cluster::Snapshot snapshot) {
      snapshot.tables["ranks"] = {
          {"host", names.hosts},
          {"device", names.devices},
          {"units",
           store::column_of<store::Integers>(snapshot.ranks, &cluster::RankAccount::units)},
          {"busy_seconds",
           store::column_of<store::Reals>(snapshot.ranks, &cluster::RankAccount::busy_seconds)}};
      store::Results results{CYCLOTOME_VERSION,  std::string(request_.workload.name),
                             request_.deck.text, request_.job->input_digest(),
                             snapshot.complete,  std::move(snapshot.tables)};
      request_.job->complete(results);
      store::save(results, request_.output);
    };
    cluster::lead(world, worker, {*request_.job, names.full, request_.checkpoint_seconds, save});
    cluster::log_info("results are in " + results_file());
  }

 private:
  [[nodiscard]] std::string results_file() const {
    return store::results_path(request_.output).string();
  }

  Request request_;
  std::optional<store::Descriptor> lock_;
  bool finished_ = false;
};

}  // namespace

int run(DeckArguments const& arguments) {
  cluster::World const world;
  // Rank 0 alone reads the deck, and tells the others either the job or how to exit.
  std::optional<Run> run;
  cluster::Message orders;
  if (world.rank() == 0) {
    try {
      run.emplace(arguments);
      orders = run->finished() ? cluster::Message(kFinished) : run->orders();
    } catch (std::exception const& error) {
      orders = cluster::report(error);
    }
  }
  orders = world.broadcast(orders);
  if (orders.is_number()) return orders;

  return with_device(world, [&] {
    RankNames const names = introduce_ranks(world);
    cluster::Worker const worker =
        workloads::named(orders.at("job").get<std::string>()).make_worker(orders.at("settings"));
    if (run) {
      run->lead(world, worker, names);
    } else {
      cluster::follow(world, worker);
    }
    return kFinished;
  });
}

}  // namespace cyclotome::cli
