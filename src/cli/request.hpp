// A deck that has been read and checked in full.
#pragma once

#include "cli/commands.hpp"
#include "deck/deck.hpp"
#include "workloads/workload.hpp"

namespace cyclotome::cli {

struct Request {
  /// Throws InputError. Touches neither the device nor the output folder.
  explicit Request(DeckArguments const& arguments);

  /// What an earlier run of the same work left in the output folder, if one did.
  /// Throws InputError if the folder holds other work.
  [[nodiscard]] std::optional<store::Results> earlier_results() const;

  deck::Deck deck;
  workloads::Workload const& workload;
  std::filesystem::path output;
  double checkpoint_seconds = 600;
  std::unique_ptr<workloads::Job> job;
};

}  // namespace cyclotome::cli
