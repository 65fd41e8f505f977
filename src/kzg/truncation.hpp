// FK20's last steps, from a polynomial's values at the Nth roots of unity to those of its lower
// half, in under three quarters of the Fp products that two transforms of points would take.
#pragma once

#include "cyclotome/curve/circuit.hpp"

namespace cyclotome::kzg {

/// Beyond this the circuit grows faster than the transforms do.
inline constexpr int kMaxTruncationLength = 512;

/// Takes half of each value, in bit-reversed order. `root` has order `length`, a power of two.
curve::CircuitPlan plan_truncation(device::Space const& space, int length, curve::Fr const& root);

}  // namespace cyclotome::kzg
