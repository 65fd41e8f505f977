// Starts each rank's device, for the commands that run on all ranks.
#pragma once

#include "cluster/world.hpp"

namespace cyclotome::cli {

/// Runs `command` with Kokkos running. What it throws on any rank ends all ranks, so none waits for
/// ever.
int with_device(cluster::World const& world, std::function<int()> const& command);

struct RankNames {
  store::Texts hosts;
  store::Texts devices;
  std::vector<std::string> full;  ///< as in "rank 3 on node7, NVIDIA ..."
};

/// Every rank's host and device, gathered and logged on rank 0. All ranks must call it.
RankNames introduce_ranks(cluster::World const& world);

}  // namespace cyclotome::cli
