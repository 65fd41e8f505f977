// The column pass's outer radices. Each costs one kernel, and sets the gaps between lengths:
// at most 20% for FP64, and 34% for the NTT, whose GF(M31^2) has no root of order 5.
#pragma once

#include <utility>

namespace cyclotome::mersenne {

using Fp64Radices = std::integer_sequence<int, 9, 10, 12, 14, 15, 16>;
using NttRadices = std::integer_sequence<int, 9, 12, 16>;

}  // namespace cyclotome::mersenne
