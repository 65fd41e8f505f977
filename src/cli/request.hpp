// A deck that has been read and checked in full, against what its output folder holds too.
#pragma once

#include "cli/commands.hpp"
#include "deck/deck.hpp"
#include "workloads/workload.hpp"

namespace cyclotome::cli {

struct Request {
  /// Reads the keys that every deck has. Throws InputError.
  explicit Request(DeckArguments const& arguments);

  /// Reads the rest. Throws InputError, also if it would alter what an earlier run has finished.
  /// Touches neither the device nor the output folder.
  void read_job();

  [[noreturn]] void refuse_folder(std::string_view problem) const;

  deck::Deck deck;
  workloads::Workload const& workload;
  std::filesystem::path output;
  double checkpoint_seconds = 600;
  std::optional<double> time_limit;

  std::unique_ptr<workloads::Job> job;
  bool resumes = false;
  bool is_finished = false;
};

/// The folder that `export`, `status` or `verify` is pointed at, by itself or by its results.h5.
/// Throws InputError if it has no results.
std::filesystem::path output_folder(std::string const& name);

}  // namespace cyclotome::cli
