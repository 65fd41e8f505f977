// Runs a campaign on all ranks. Each takes a unit when it falls free. Rank 0 computes too, while a
// second thread of it answers the others, so none waits on its unit.
#pragma once

#include "cluster/coordinator.hpp"

namespace cyclotome::cluster {

/// Rank 0 alone gives the leadership. All get the same exit status: 2 after an InputError on any
/// rank, and 1 after any other. A rank whose unit cannot be stopped exits in here.
int run_campaign(World const& world, Worker& worker, Saving const& saving,
                 Leadership const* leadership);

}  // namespace cyclotome::cluster
