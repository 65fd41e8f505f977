// The campaign and the worker of every job that maps input rows to output rows.
#pragma once

#include "workloads/rows/ledger.hpp"
#include "workloads/workload.hpp"

namespace cyclotome::workloads::rows {

/// All that such a job reads from its deck.
struct Plan {        // NOLINT(bugprone-exception-escape): JSON asserts as it moves
  std::string noun;  ///< for one row, as in "blob"
  Input input;
  /// Everything but its input that decides a row's results or their shape, in the deck's words.
  /// Once a row has finished, a change is refused.
  std::map<std::string, std::string> recipe;
  Layout layout;  ///< without `done` and `input_crc32`, which are added
  ReaderMaker make_reader = nullptr;
  cluster::Message settings;

  std::vector<std::string> steps;  ///< for the log and `check`
  double device_bytes = 0;
  std::map<std::string, std::string> notes;  ///< attributes of the results
  /// The batches' counts, beyond `failed_checks`, each with the words that follow it in a summary.
  std::map<std::string, std::string> counts;
  std::string remedy;  ///< for an invalid row
};

/// Takes up what the earlier run finished, if it still holds. Throws InputError if it does not.
std::unique_ptr<Job> make_job(Plan plan, Setting const& setting);

/// From such a job's `worker_settings`.
std::unique_ptr<cluster::Worker> make_worker(cluster::Message const& settings,
                                             ReaderMaker make_reader);

}  // namespace cyclotome::workloads::rows
