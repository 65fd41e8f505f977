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
    // A bad deck makes no folder, and a folder is read only under its lock.
    if (std::filesystem::exists(request_.output)) lock_folder();
    request_.read_job();
    if (!lock_) {
      lock_folder();
      if (std::filesystem::exists(store::results_path(request_.output))) request_.read_job();
    }
    if (request_.is_finished) {
      cluster::log_info("nothing to do: the run has finished, in " + results_file());
      return;
    }
    if (access(request_.output.c_str(), W_OK) != 0)
      request_.refuse_folder(
          fmt::format("cannot write in {}; mend its permissions", request_.output.string()));
    if (request_.resumes) cluster::log_info("resuming from " + results_file());
    request_.job->clear_leftovers();
    deadline_ = cluster::find_deadline(request_.time_limit);
  }

  /// Either the job, or how to exit.
  [[nodiscard]] cluster::Message orders() const {
    if (request_.is_finished) return kFinished;
    return {{"job", request_.workload.name},
            {"settings", request_.job->worker_settings()},
            {"output", request_.output.string()},
            {"checkpoint_seconds", request_.checkpoint_seconds}};
  }

  [[nodiscard]] cluster::Leadership leadership(std::vector<cluster::RankName> const& names) const {
    for (std::string const& line : request_.job->plan()) cluster::log_info(line);
    if (deadline_) {
      cluster::log_info(fmt::format(
          "{} stops this start within {}", deadline_->cause,
          cluster::format_duration(std::max(deadline_->end - cluster::uptime(), 0.0) + 0.5)));
    }
    return {*request_.job, names, deadline_,
            [this, names](cluster::Snapshot snapshot) { save(std::move(snapshot), names); }};
  }

  void finish() const {
    request_.job->tidy();
    std::error_code unless_empty;
    std::filesystem::remove(store::checkpoint_folder(request_.output), unless_empty);
    cluster::log_info("results are in " + results_file());
  }

 private:
  void lock_folder() {
    try {
      std::filesystem::create_directories(request_.output);
      lock_.emplace(request_.output, O_RDONLY);
    } catch (std::system_error const& error) {
      request_.refuse_folder(
          fmt::format("cannot make {}: {}", request_.output.string(), error.code().message()));
    }
    if (!lock_->try_lock() || cluster::is_status_alive(request_.output))
      request_.refuse_folder(
          fmt::format("another run is using {}; wait for it", request_.output.string()));
  }

  void save(cluster::Snapshot snapshot, std::vector<cluster::RankName> const& names) const {
    using cluster::RankAccount;
    using store::column_of;
    snapshot.tables["ranks"] = {
        {"host", column_of<store::Texts>(names, &cluster::RankName::host)},
        {"device", column_of<store::Texts>(names, &cluster::RankName::device)},
        {"units", column_of<store::Integers>(snapshot.ranks, &RankAccount::units)},
        {"cost", column_of<store::Reals>(snapshot.ranks, &RankAccount::cost)},
        {"busy_seconds", column_of<store::Reals>(snapshot.ranks, &RankAccount::busy_seconds)}};
    store::Results results{CYCLOTOME_VERSION,  std::string(request_.workload.name),
                           request_.deck.text, request_.job->input_digest(),
                           snapshot.complete,  std::move(snapshot.tables)};
    request_.job->complete(results);
    store::save(results, request_.output);
  }

  [[nodiscard]] std::string results_file() const {
    return store::results_path(request_.output).string();
  }

  Request request_;
  std::optional<store::Descriptor> lock_;
  std::optional<cluster::Deadline> deadline_;
};

}  // namespace

int run(DeckArguments const& arguments) {
  cluster::catch_stop_signals();
  cluster::World const world;
  // MPI looks for OpenCL devices, and a driver built on LLVM then takes these signals for itself.
  cluster::catch_stop_signals();
  // Rank 0 alone reads the deck.
  std::optional<Run> run;
  cluster::Message orders;
  if (world.rank() == 0) {
    try {
      orders = run.emplace(arguments).orders();
    } catch (std::exception const& error) {
      orders = cluster::report(error);
    }
  }
  orders = world.broadcast(orders);
  if (orders.is_number()) return orders;

  return with_device(world, [&] {
    std::vector<cluster::RankName> const names = introduce_ranks(world);
    std::unique_ptr<cluster::Worker> const worker =
        workloads::named(orders.at("job").get<std::string>()).make_worker(orders.at("settings"));
    cluster::Saving const saving{orders.at("output").get<std::string>(),
                                 orders.at("checkpoint_seconds")};
    if (!run) return run_campaign(world, *worker, saving, nullptr);
    cluster::Leadership const leadership = run->leadership(names);
    int const exit_status = run_campaign(world, *worker, saving, &leadership);
    if (exit_status == kFinished) run->finish();
    return exit_status;
  });
}

}  // namespace cyclotome::cli
