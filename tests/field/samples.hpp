// Field values for tests, and arithmetic by the definition to judge them.
#pragma once

#include <random>

#include "cyclotome/field/roots.hpp"

namespace cyclotome::test {

/// A reduced value, half of the time at an end of its range.
template <class Scalar>
Scalar sample(std::mt19937_64& random) {
  if constexpr (std::floating_point<Scalar>) {
    return std::uniform_real_distribution<Scalar>(-1, 1)(random);
  } else {
    u64 const largest = Scalar::kPrime + (Scalar::kBits == 61 ? u64{1} << 34 : 0);
    u64 const edges[] = {0, largest, Scalar::kPrime, Scalar::kPrime - 1};
    return {static_cast<decltype(Scalar::bits)>(random() % 2 == 0 ? edges[random() % 4]
                                                                  : random() % largest)};
  }
}

/// An element of GF(q^2), by plain division.
template <class Scalar>
struct Plain {
  static constexpr u128 kPrime = Scalar::kPrime;
  u128 re;
  u128 im;

  static Plain of(field::Complex<Scalar> const& z) {
    return {z.re.bits % kPrime, z.im.bits % kPrime};
  }
  Plain operator+(Plain const& b) const { return {(re + b.re) % kPrime, (im + b.im) % kPrime}; }
  Plain operator*(Plain const& b) const {
    return {(re * b.re + im * (kPrime - b.im)) % kPrime, (re * b.im + im * b.re) % kPrime};
  }
  bool operator==(Plain const&) const = default;
};

}  // namespace cyclotome::test
