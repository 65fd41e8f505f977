// Numbers re + im * i with i^2 = -1. Over `double` these are the complex numbers; over M31 and M61
// they are GF(M31^2) and GF(M61^2). All three have conjugates and eighth roots of unity.
// Sums are lazy as in mersenne_fields.hpp.
#pragma once

#include <bit>
#include <concepts>

#include "cyclotome/field/mersenne_fields.hpp"

namespace cyclotome::field {

template <std::floating_point Real>
CYCLOTOME_INLINE constexpr Real reduced(Real a) {
  return a;
}
template <std::floating_point Real>
CYCLOTOME_INLINE constexpr Real dot(Real a, Real b, Real c, Real d) {
  return a * b + c * d;
}
template <std::floating_point Real>
CYCLOTOME_INLINE constexpr Real cross(Real a, Real b, Real c, Real d) {
  return a * b - c * d;
}
CYCLOTOME_INLINE constexpr double times_sqrt_half(double a) { return a * 0.70710678118654752440; }
CYCLOTOME_INLINE constexpr double quartered(double a) { return a * 0.25; }
CYCLOTOME_INLINE constexpr double negated_if(double a, u32 bit) {
  return std::bit_cast<double>(std::bit_cast<u64>(a) ^ u64{bit} << 63);
}

/// The plain number that holds a scalar. GCC vectorises copies of these, and not of structs.
template <class Scalar>
CYCLOTOME_INLINE constexpr auto& word_of(Scalar& a) {
  if constexpr (std::is_class_v<Scalar>) {
    return a.bits;
  } else {
    return a;
  }
}
template <class Scalar>
using WordOf = std::remove_reference_t<decltype(word_of(std::declval<Scalar&>()))>;

template <class Scalar>
struct alignas(2 * sizeof(Scalar)) Complex {
  Scalar re;
  Scalar im;

  friend CYCLOTOME_INLINE constexpr Complex operator+(Complex const& a, Complex const& b) {
    return {a.re + b.re, a.im + b.im};
  }
  friend CYCLOTOME_INLINE constexpr Complex operator-(Complex const& a, Complex const& b) {
    return {a.re - b.re, a.im - b.im};
  }
  friend CYCLOTOME_INLINE constexpr Complex operator-(Complex const& a) { return {-a.re, -a.im}; }
  friend CYCLOTOME_INLINE constexpr Complex reduced(Complex const& a) {
    return {reduced(a.re), reduced(a.im)};
  }

  friend CYCLOTOME_INLINE constexpr Complex operator*(Complex const& a, Complex const& b) {
    return {cross(a.re, b.re, a.im, b.im), dot(a.re, b.im, a.im, b.re)};
  }
  friend CYCLOTOME_INLINE constexpr Complex operator*(Complex const& a, Scalar b) {
    return {a.re * b, a.im * b};
  }
  friend CYCLOTOME_INLINE constexpr Complex squared(Complex const& a) {
    Scalar const twice = reduced(a.re + a.re);
    if constexpr (std::floating_point<Scalar>) {
      return {a.re * a.re - a.im * a.im, twice * a.im};
    } else {
      return {reduced(a.re + a.im) * reduced(a.re - a.im), twice * a.im};
    }
  }
};

template <class Scalar>
CYCLOTOME_INLINE constexpr Complex<Scalar> power(Complex<Scalar> base, u64 exponent) {
  Complex<Scalar> result{Scalar{1}, Scalar{0}};
  for (; exponent != 0; exponent >>= 1, base = squared(base)) {
    if ((exponent & 1) != 0) result = result * base;
  }
  return result;
}

}  // namespace cyclotome::field
