// Transforms of up to 16 points, in registers, in natural order and unscaled. They take and give
// reduced values of any field that has the root.
#pragma once

#include <numeric>

#include "cyclotome/field/roots.hpp"
#include "cyclotome/ntt/direction.hpp"

namespace cyclotome::ntt {

using field::Complex;

/// z times the root of order 4, lazily.
template <Direction D, class Scalar>
CYCLOTOME_INLINE Complex<Scalar> quarter_turn(Complex<Scalar> const& z) {
  return D == Direction::forward ? Complex<Scalar>{z.im, -z.re} : Complex<Scalar>{-z.im, z.re};
}

/// z * w^K, for the root w of the given order, by the cheapest means.
template <Direction D, int Order, int K, class Scalar>
CYCLOTOME_INLINE Complex<Scalar> times_root(Complex<Scalar> const& z) {
  using field::times_sqrt_half;
  constexpr int kTurn = (D == Direction::forward ? K : Order - K % Order) % Order;
  if constexpr (kTurn == 0) {
    return z;
  } else if constexpr (8 * kTurn % Order == 0) {
    constexpr int kEighths = 8 * kTurn / Order;
    Complex<Scalar> turned = (kEighths & 4) != 0 ? -z : z;
    if constexpr ((kEighths & 2) != 0) turned = quarter_turn<Direction::forward>(turned);
    if constexpr ((kEighths & 1) == 0) return reduced(turned);
    turned = turned + quarter_turn<Direction::forward>(turned);
    return {times_sqrt_half(turned.re), times_sqrt_half(turned.im)};
  } else if constexpr (Order % 2 == 1 && !field::Roots<Scalar>::kConjugateInverts) {
    return z * Scalar{field::kRootRe<Scalar, Order, kTurn>};
  } else {
    return z * Complex<Scalar>{Scalar{field::kRootRe<Scalar, Order, kTurn>},
                               Scalar{field::kRootIm<Scalar, Order, kTurn>}};
  }
}

/// Transforms v[0], v[Stride] ... v[(N - 1) * Stride] in place.
template <Direction D, int N, int Stride = 1, class Scalar>
CYCLOTOME_INLINE void dft(Complex<Scalar>* v);

namespace detail {

template <Direction D, int Stride, class Scalar>
CYCLOTOME_INLINE void dft4(Complex<Scalar>* v) {
  Complex<Scalar> const even_sum = v[0] + v[2 * Stride];
  Complex<Scalar> const even_difference = v[0] - v[2 * Stride];
  Complex<Scalar> const odd_sum = v[Stride] + v[3 * Stride];
  Complex<Scalar> const odd_difference = quarter_turn<D>(v[Stride] - v[3 * Stride]);
  v[0] = reduced(even_sum + odd_sum);
  v[Stride] = reduced(even_difference + odd_difference);
  v[2 * Stride] = reduced(even_sum - odd_sum);
  v[3 * Stride] = reduced(even_difference - odd_difference);
}

/// In the integer fields the cube root w is real, and 1 + w + w^2 = 0 leaves one product.
template <Direction D, int Stride, class Scalar>
CYCLOTOME_INLINE void dft3_with_real_root(Complex<Scalar>* v) {
  Complex<Scalar> const a = v[0];
  Complex<Scalar> const b = v[Stride];
  Complex<Scalar> const c = v[2 * Stride];
  Complex<Scalar> const product = times_root<D, 3, 1>(reduced(b - c));
  v[0] = reduced(a + b + c);
  v[Stride] = reduced(a - c + product);
  v[2 * Stride] = reduced(a - b - product);
}

/// Points j and N - j share their cosines and sines, as do outputs k and N - k.
template <Direction D, int N, int Stride>
CYCLOTOME_INLINE void dft_odd_prime(Complex<double>* v) {
  constexpr int kPairs = N / 2;
  Complex<double> const first = v[0];
  Complex<double> sums[kPairs];
  Complex<double> differences[kPairs];
  CYCLOTOME_UNROLL
  for (int j = 1; j <= kPairs; ++j) {
    sums[j - 1] = v[j * Stride] + v[(N - j) * Stride];
    differences[j - 1] = quarter_turn<opposite(D)>(v[j * Stride] - v[(N - j) * Stride]);
    v[0] = v[0] + sums[j - 1];
  }
  device::unrolled<kPairs + 1, 1>([&](auto k) {
    constexpr int kOutput = decltype(k)::value;
    // The first sine stands outside the sum, so that every product fuses with an addition.
    constexpr double kSine = field::kRootIm<double, N, kOutput>;
    Complex<double> even = first + sums[0] * field::kRootRe<double, N, kOutput>;
    Complex<double> odd = differences[0];
    device::unrolled<kPairs + 1, 2>([&](auto j) {
      constexpr int kInput = decltype(j)::value;
      even = even + sums[kInput - 1] * field::kRootRe<double, N, kInput * kOutput>;
      odd = odd + differences[kInput - 1] * (field::kRootIm<double, N, kInput * kOutput> / kSine);
    });
    v[kOutput * Stride] = even + odd * kSine;
    v[(N - kOutput) * Stride] = even - odd * kSine;
  });
}

/// Cooley and Tukey's split into A * B points, or Good's, with no twiddles, if A and B are coprime.
template <Direction D, int A, int B, int Stride, class Scalar>
CYCLOTOME_INLINE void dft_composite(Complex<Scalar>* v) {
  constexpr int kPoints = A * B;
  constexpr bool kCoprime = std::gcd(A, B) == 1;
  Complex<Scalar> grid[kPoints];
  CYCLOTOME_UNROLL
  for (int i = 0; i < kPoints; ++i)
    grid[i] = v[(kCoprime ? (i / B * B + i % B * A) % kPoints : i) * Stride];
  CYCLOTOME_UNROLL
  for (int b = 0; b < B; ++b) dft<D, A, B>(grid + b);
  if constexpr (!kCoprime) {
    device::unrolled<kPoints>([&](auto i) {
      constexpr int kIndex = decltype(i)::value;
      grid[kIndex] = times_root<D, kPoints, (kIndex / B) * (kIndex % B)>(grid[kIndex]);
    });
  }
  CYCLOTOME_UNROLL
  for (int a = 0; a < A; ++a) dft<D, B>(grid + a * B);
  CYCLOTOME_UNROLL
  for (int k = 0; k < kPoints; ++k) v[k * Stride] = grid[k % A * B + (kCoprime ? k % B : k / A)];
}

}  // namespace detail

template <Direction D, int N, int Stride, class Scalar>
CYCLOTOME_INLINE void dft([[maybe_unused]] Complex<Scalar>* v) {
  static_assert(N >= 1 && N <= 16, "larger transforms do not fit a lane's registers");
  constexpr int kFactor = N % 2 == 0 ? std::gcd(N, 4) : N % 3 == 0 ? std::gcd(N, 3) : N;
  if constexpr (N == 2) {
    Complex<Scalar> const difference = v[0] - v[Stride];
    v[0] = reduced(v[0] + v[Stride]);
    v[Stride] = reduced(difference);
  } else if constexpr (N == 4) {
    detail::dft4<D, Stride>(v);
  } else if constexpr (kFactor < N) {
    detail::dft_composite<D, kFactor, N / kFactor, Stride>(v);
  } else if constexpr (N == 3 && !field::Roots<Scalar>::kConjugateInverts) {
    detail::dft3_with_real_root<D, Stride>(v);
  } else if constexpr (N > 1) {
    detail::dft_odd_prime<D, N, Stride>(v);
  }
}

}  // namespace cyclotome::ntt
