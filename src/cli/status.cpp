#include "cluster/status.hpp"

#include <fmt/format.h>

#include "cli/request.hpp"
#include "store/digest.hpp"

namespace cyclotome::cli {
namespace {

/// Equal before and after a start that saved nothing new.
std::string digest_of_saved_work(std::filesystem::path const& output,
                                 store::Results const& results) {
  store::Sha256 digest;
  for (auto const& [name, table] : results.tables) {
    if (name != "ranks") digest.add_text(store::digest_of(table));
  }
  for (std::filesystem::path const& path : store::latest_checkpoints(output))
    digest.add_text(store::recorded_digest(path));
  return digest.hex();
}

void print_status(cluster::Status const& status, std::string const& job) {
  fmt::print("{}: {}{} {} {}\n{}\n", job, status.state,
             status.cause.empty() ? "" : " by " + status.cause,
             status.state == "running" ? "for" : "after", cluster::format_duration(status.seconds),
             status.pace.line());
  for (std::string const& error : status.errors) fmt::print("error: {}\n", error);
  for (std::size_t rank = 0; cluster::RankAccount const& account : status.ranks) {
    fmt::print("{}: {} unit(s) done, {:.0f}% busy, {}\n", status.names[rank].full(rank),
               account.units, 100 * account.busy_seconds / std::max(status.seconds, 1e-9),
               account.doing.empty()
                   ? "idle"
                   : fmt::format("{:.1f}% through {}", 100 * account.fraction, account.doing));
    ++rank;
  }
}

}  // namespace

int status(DeckArguments const& arguments, bool json) {
  bool const is_deck =
      std::filesystem::is_regular_file(arguments.path) && !arguments.path.ends_with(".h5");
  std::filesystem::path const output =
      output_folder(is_deck ? Request(arguments).output.string() : arguments.path);
  store::Results const results = store::load_or_spare(output, cluster::log_warning);
  cluster::Status status = cluster::Status::read(output).value_or(cluster::Status{
      "stopped", "", {}, 0, {0, {}, {}, "status.json is missing, so no more is known"}, {}, {}});
  if (results.complete && status.state != "running") {
    status.state = "finished";
    status.pace.fraction = 1;
    status.pace.seconds_left.reset();
  }
  auto const tally = workloads::named(results.job).tally;
  std::vector<workloads::Tally> const tallies =
      tally != nullptr ? tally(output, results) : std::vector<workloads::Tally>();

  if (json) {
    cluster::Message report = status.to_json();
    report.update({{"job", results.job},
                   {"complete", results.complete},
                   {"saved_work", digest_of_saved_work(output, results)}});
    for (workloads::Tally const& each : tallies) report[each.key] = each.count;
    fmt::print("{}\n", report.dump(2, ' ', false, cluster::Message::error_handler_t::replace));
  } else {
    print_status(status, results.job);
    for (workloads::Tally const& each : tallies) fmt::print("{}: {}\n", each.words, each.count);
  }
  return kFinished;
}

}  // namespace cyclotome::cli
