#pragma once

#include "cluster/work.hpp"

namespace cyclotome::workloads::mersenne_job {

/// Factors and tests on this rank's device. It must end before Kokkos does.
cluster::Worker make_worker();

}  // namespace cyclotome::workloads::mersenne_job
