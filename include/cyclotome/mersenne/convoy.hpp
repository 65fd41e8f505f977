// Many small exponents at once. One of a million bits has work for seven teams, and a GPU has room
// for hundreds, so their passes share launches.
#pragma once

#include "cyclotome/mersenne/context.hpp"

namespace cyclotome::mersenne {

/// Above this an exponent does better alone, since few fit a GPU's cache together.
inline constexpr u32 kMaxConvoyExponent = 20'000'000;

/// Calls compute(i, new_squarer) for each i below `count`, each on a thread of its own, while this
/// thread drives the device for all. Each must make its squarers by `new_squarer`, as through a
/// Context, and otherwise leave the device alone. Once all have ended, this throws what the first
/// to fail threw.
void run_in_convoy(std::size_t count,
                   std::function<void(std::size_t, SquarerMaker const&)> const& compute);

}  // namespace cyclotome::mersenne
