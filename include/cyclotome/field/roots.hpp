// Roots of unity among the complex numbers, in GF(M31^2) and in GF(M61^2). In each, the root of
// order n is a power of that of order 2n, and the root of order 8 is (1 - i) * sqrt(1/2).
#pragma once

#include <numbers>
#include <vector>

#include "cyclotome/field/complex.hpp"

namespace cyclotome::field {

template <class Scalar>
struct Roots;

template <>
struct Roots<double> {
  /// Products of a few of these still round correctly to a double, or very nearly.
  using Exact = long double;
  static constexpr bool kConjugateInverts = true;

  /// exp(-2 pi i k / order), by a Taylor series since std::cos is not constexpr.
  static constexpr Complex<Exact> root(u64 order, u64 k) {
    u64 const quadrant = (8 * (k % order) + order) / (2 * order);
    auto const rest = static_cast<i64>(4 * (k % order) - quadrant * order);
    Exact const angle = std::numbers::pi_v<Exact> / 2 * rest / order;  // within pi / 4
    Complex<Exact> sum{1, 0};
    for (int n = 22; n > 0; --n) sum = {1 + sum.im * angle / n, -sum.re * angle / n};
    for (u64 turn = 0; turn < quadrant; ++turn) sum = {sum.im, -sum.re};
    return sum;
  }
  static constexpr Complex<double> rounded(Complex<Exact> const& z) {
    return {static_cast<double>(z.re), static_cast<double>(z.im)};
  }
  static constexpr Exact reciprocal(u64 n) { return Exact{1} / n; }

  /// The j whose root is the conjugate of k's.
  static constexpr u64 mirror(u64 order, u64 k) { return (order - k) % order; }
};

/// Orders must divide 9 * 2^32. Roots of odd order lie in the base field, where conjugating does
/// nothing.
template <class Scalar>
struct Roots {
  using Exact = Scalar;
  static constexpr bool kConjugateInverts = false;

  static constexpr Complex<Scalar> root(u64 order, u64 k) {
    return power(generator(), kFullOrder / order * (k % order));
  }
  static constexpr Complex<Scalar> rounded(Complex<Scalar> const& z) { return z; }
  static constexpr Scalar reciprocal(u64 n) {
    return power(Complex<Scalar>{Scalar::of(static_cast<i64>(n)), Scalar{0}}, Scalar::kPrime - 2)
        .re;
  }

  /// Conjugating is raising to the power q.
  static constexpr u64 mirror(u64 order, u64 k) { return Scalar::kPrime % order * k % order; }

 private:
  static constexpr u64 kFullOrder = u64{9} << 32;

  static constexpr Complex<Scalar> generator() {
    // Elements of order 2^(bits + 1), and primitive roots of the base fields.
    Complex<Scalar> two_adic{Scalar::of(7735), Scalar::of(748621)};
    Complex<Scalar> primitive{Scalar::of(7), Scalar{0}};
    if constexpr (Scalar::kBits == 61) {
      two_adic = {Scalar::of(264036120304204), Scalar::of(4677669021635377)};
      primitive.re = Scalar::of(37);
    }
    // Both give the eighth root (1 + i) * s with s^2 = 1/2; s is -sqrt(1/2) in M61.
    u64 const odd_power = Scalar::kBits == 61 ? 3 : 7;
    return power(two_adic, odd_power << (Scalar::kBits - 31)) *
           power(primitive, (Scalar::kPrime - 1) / 9);
  }
};

/// All the roots of one order, each as the product of two entries from short tables.
template <class Scalar>
class RootTable {
 public:
  using Exact = Roots<Scalar>::Exact;

  explicit RootTable(u64 order) : order_(order) {
    while (split_ * split_ < order) split_ *= 2;
    for (u64 k = 0; k < split_; ++k) low_.push_back(Roots<Scalar>::root(order, k));
    for (u64 k = 0; k < order; k += split_) high_.push_back(Roots<Scalar>::root(order, k));
  }

  /// scale * w^k
  Complex<Scalar> operator()(i64 k, Exact scale = Exact{1}) const {
    auto const order = static_cast<i64>(order_);
    auto const index = static_cast<u64>((k % order + order) % order);
    return Roots<Scalar>::rounded(high_[index / split_] * low_[index % split_] * scale);
  }

 private:
  u64 order_;
  u64 split_ = 1;
  std::vector<Complex<Exact>> low_;
  std::vector<Complex<Exact>> high_;
};

// A root's parts as constants that device code may use.
template <class Scalar, int Order, int K>
inline constexpr auto kRoot = Roots<Scalar>::rounded(Roots<Scalar>::root(Order, K));

template <class Scalar>
constexpr auto raw(Scalar value) {
  if constexpr (std::floating_point<Scalar>) {
    return value;
  } else {
    return value.bits;
  }
}

template <class Scalar, int Order, int K>
inline constexpr auto kRootRe = raw(kRoot<Scalar, Order, K>.re);
template <class Scalar, int Order, int K>
inline constexpr auto kRootIm = raw(kRoot<Scalar, Order, K>.im);

}  // namespace cyclotome::field
