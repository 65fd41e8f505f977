// The kernels under the prover, set up on random data for timing. Each function runs the given
// number of repetitions, waits, and gives the number of products or transforms done.
#pragma once

#include <functional>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::kzg {

using Workout = std::function<double(u64)>;

Workout fp_products();
Workout scalar_ffts(int length, int rows);
Workout point_ffts(int length, int rows);

}  // namespace cyclotome::kzg
