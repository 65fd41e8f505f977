// The product under the prover, set up for timing.
#pragma once

#include <functional>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::kzg {

/// Runs the given number of repetitions, waits, and gives the number of products done.
using Workout = std::function<double(u64)>;

Workout fp_products();

}  // namespace cyclotome::kzg
