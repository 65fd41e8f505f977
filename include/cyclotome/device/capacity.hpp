#pragma once

namespace cyclotome::device {

/// The most that this process could allocate on its device: a GPU's free memory, or the host's
/// memory within any `ulimit -v`. A GPU's is infinite until Kokkos runs.
double capacity_bytes();

}  // namespace cyclotome::device
