// Kernels that do nothing but one kind of work, to time what a device can do at best.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace cyclotome::device {

/// Runs the given number of repetitions, waits, and gives the amount of work done.
using Workout = std::function<double(std::uint64_t)>;

Workout fp64_multiply_adds();
/// Of two of the multiplier's words, to a sum of twice the width.
Workout wide_multiply_adds();
/// Reads so many bytes, and writes them back.
Workout rewritten_bytes(std::size_t bytes);

}  // namespace cyclotome::device
