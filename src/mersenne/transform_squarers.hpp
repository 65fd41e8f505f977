// Each ring's kernels are compiled once, in a file of their own.
#pragma once

#include "cyclotome/mersenne/squarer_on_space.hpp"

namespace cyclotome::mersenne {

std::unique_ptr<Squarer> make_fp64_squarer(device::Space const& space, u32 exponent,
                                           Shape const& shape);
std::unique_ptr<Squarer> make_ntt_squarer(device::Space const& space, u32 exponent,
                                          Shape const& shape);

}  // namespace cyclotome::mersenne
