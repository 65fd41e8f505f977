// Each ring's kernels are compiled once, in a file of their own.
#pragma once

#include "cyclotome/mersenne/squarer.hpp"

namespace cyclotome::mersenne {

std::unique_ptr<Squarer> make_fp64_squarer(u32 exponent, Shape const& shape);
std::unique_ptr<Squarer> make_ntt_squarer(u32 exponent, Shape const& shape);

}  // namespace cyclotome::mersenne
