// The product under the prover, set up for timing.
#pragma once

#include "cyclotome/device/ceilings.hpp"

namespace cyclotome::kzg {

device::Workout fp_products();

}  // namespace cyclotome::kzg
