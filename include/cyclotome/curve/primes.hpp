// BLS12-381's two primes, p and r, without Kokkos.
#pragma once

#include <string_view>

namespace cyclotome::curve {

struct CoordinatePrime {
  static constexpr int kBits = 384;
  static constexpr std::string_view kHex =
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab";
};

struct ScalarPrime {
  static constexpr int kBits = 256;
  static constexpr std::string_view kHex =
      "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";
};

}  // namespace cyclotome::curve
