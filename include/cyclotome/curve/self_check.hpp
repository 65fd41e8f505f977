#pragma once

namespace cyclotome::curve {

/// How many results in Fp and Fr differ from GMP's on the device, over all pairs of edge and random
/// values. It runs both 32-bit limbs, which on a GPU are PTX, and the portable 64-bit ones.
int field_mismatches();

}  // namespace cyclotome::curve
