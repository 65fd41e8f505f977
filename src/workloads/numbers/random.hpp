#pragma once

#include "cyclotome/field/integers.hpp"

namespace cyclotome::workloads::numbers {

/// Steele, Lea and Flood's SplitMix64. Each row has its own stream, which costs nothing to start,
/// so any rank makes the same row.
class RowRandom {
 public:
  RowRandom(u64 seed, u64 row) : state_(mixed(mixed(seed + kStep) + row)) {}

  u64 operator()() { return mixed(state_ += kStep); }

 private:
  static constexpr u64 kStep = 0x9e3779b97f4a7c15;

  static u64 mixed(u64 bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  u64 state_;
};

}  // namespace cyclotome::workloads::numbers
