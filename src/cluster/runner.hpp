// Runs a campaign on all ranks. Each takes a unit when it falls free. Rank 0 computes too, while a
// second thread of it answers the others, so none waits on its unit.
//
// If any rank fails, rank 0 names it, saves what has finished, and ends them all: with status 2
// for an InputError, and else 1.
#pragma once

#include "cluster/dispatcher.hpp"
#include "cluster/world.hpp"

namespace cyclotome::cluster {

struct Leadership {
  Campaign& campaign;                   ///< started
  std::vector<std::string> rank_names;  ///< for messages
  double save_seconds;
  /// Called every `save_seconds`, at the end, and on a failure.
  std::function<void(Snapshot)> save;
};

/// Rank 0's part.
void lead(World const& world, Worker const& worker, Leadership const& leadership);

/// Every other rank's.
void follow(World const& world, Worker const& worker);

}  // namespace cyclotome::cluster
