// Points to try things on, made on the host. No Kokkos is here.
#pragma once

#include <span>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::curve {

/// Fills `compressed` with (first + i * step) times G1's generator, 48 bytes to a point.
void write_progression(u64 first, u64 step, std::span<std::uint8_t> compressed);

}  // namespace cyclotome::curve
