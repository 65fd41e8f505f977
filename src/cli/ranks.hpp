// Starts each rank's device, for the commands that run on all ranks.
#pragma once

#include "cluster/status.hpp"
#include "cluster/world.hpp"

namespace cyclotome::cli {

/// Runs `command` with Kokkos running. What it throws on any rank ends all ranks, so none waits for
/// ever.
int with_device(cluster::World const& world, std::function<int()> const& command);

/// Every rank's host and device, gathered and logged on rank 0. All ranks must call it.
std::vector<cluster::RankName> introduce_ranks(cluster::World const& world);

}  // namespace cyclotome::cli
