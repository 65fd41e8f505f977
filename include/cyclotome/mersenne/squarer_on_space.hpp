// Squarers that queue their work on a caller's own Kokkos execution-space instance, such as a CUDA
// stream. Each is driven by one thread at a time.
#pragma once

#include "cyclotome/device/portability.hpp"
#include "cyclotome/mersenne/squarer.hpp"

namespace cyclotome::mersenne {

std::unique_ptr<Squarer> make_transform_squarer_on(device::Space const& space, u32 exponent,
                                                   Shape const& shape);
std::unique_ptr<Squarer> make_squarer_on(device::Space const& space, u32 exponent,
                                         Transform transform, int longer_than = 0);

}  // namespace cyclotome::mersenne
