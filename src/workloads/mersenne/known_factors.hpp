// No later check can tell that trial factoring missed a factor, so its kernels are tried first.
#pragma once

#include "cyclotome/mersenne/trial_factoring.hpp"

namespace cyclotome::workloads::mersenne_job {

/// Searches for one factor of each size that has a kernel of its own.
bool finds_known_factors(mersenne::TrialFactorer& factorer);

}  // namespace cyclotome::workloads::mersenne_job
