// Cuts a transform into passes over memory, and each pass into steps in registers.
//
// The transform is Cooley and Tukey's splitting of X^n - c into X^(n/2) - sqrt(c) and
// X^(n/2) + sqrt(c), so a coset costs nothing and no twiddles stand between passes. One stage pairs
// the indices that differ in one bit, from the top bit down, and its twiddle depends on the bits
// above. Index i ends with the value at point reverse(i).
//
// In memory an index lies *straight*, at i, or *mirrored*, at reverse(i). So bit-reversed input is
// only another layout, and a pass that reads one layout and writes the other gives natural order.
// In each step every bit of the index belongs to the team, the lane or the lane's values. All
// addresses are thus sums of weights, one for each bit, which are worked out here.
#pragma once

#include <cstddef>
#include <vector>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::ntt {

inline constexpr int kLaneBits = 8;
inline constexpr int kMaxValues = 16;
inline constexpr int kMaxSteps = 7;
inline constexpr int kMaxLengthBits = 28;

/// A lane holds 2^this values, so that a team's tile is 32 KiB at most.
constexpr int value_bits(std::size_t element_bytes) {
  return element_bytes <= 8 ? 4 : element_bytes == 16 ? 3 : 2;
}

/// Takes a number to the exclusive or of its set bits' weights.
template <int Bits>
struct BitWeights {
  u32 weight[Bits];

  constexpr u32 operator()(u32 number) const {
    u32 sum = 0;
    for (int bit = 0; bit < Bits; ++bit) {
      if ((number & u32{1} << bit) != 0) sum ^= weight[bit];
    }
    return sum;
  }
};

/// Moves up to two runs of a number's bits, each by its own turn, and drops the rest.
struct BitMoves {
  static constexpr int kRuns = 2;
  u32 mask[kRuns];
  int turn[kRuns];  ///< leftward, from 0 to 31

  constexpr u32 operator()(u32 number) const {
    u32 moved = 0;
    for (int i = 0; i < kRuns; ++i)
      moved |= (number << turn[i] | number >> (-turn[i] & 31)) & mask[i];
    return moved;
  }
};

/// Where a lane's value i lies: at lane(its number) ^ value[i].
struct Places {
  BitWeights<kLaneBits> lane;
  u32 value[kMaxValues];
};

struct Step {
  /// Stage t pairs values that differ in their t-th bit from the top. Those before this are idle.
  int first_stage;
  Places cells;  ///< in scratch, in bytes
  /// Value 2^t + b stands for block b of stage t.
  Places twiddles;
  u32 team_twiddles;  ///< the weight of the team's block
  /// Bit 2^t + b is set if, without a shift, that block's twiddle is 1 for every team and lane.
  u32 ones;
};

/// Where in a row a pass reads, or writes.
struct Addresses {
  BitMoves team;
  bool is_team_mirrored;  ///< whether the bits that `team` gives are then reversed
  Places places;
};

struct Pass {
  int team_bits;  ///< 2^this teams share a row, or a tile holds whole rows
  int tile_bits;
  BitMoves block;  ///< a team's, among those that earlier passes made
  Addresses from;
  Addresses to;
  int step_count;
  Step steps[kMaxSteps];
};

enum class Route { to_bit_reversed, from_bit_reversed, natural };

struct Schedule {
  /// On the natural route the last of several cannot work in place.
  std::vector<Pass> passes;
  /// Twiddle 2^s + e is shift^h * root^exponents[s](e), where h = length / 2^(s + 1).
  std::vector<BitWeights<kMaxLengthBits>> exponents;
};

Schedule make_schedule(int length_bits, std::size_t element_bytes, Route route);

}  // namespace cyclotome::ntt
