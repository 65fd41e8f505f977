// What a transform needs of its elements: sums, and products with scalars.
#pragma once

#include "cyclotome/curve/glv.hpp"
#include "cyclotome/field/word_field.hpp"

namespace cyclotome::ntt {

/// WordField's interface for Fr, and for G1, whose scalars are Fr.
template <class Value>
struct CurveField {
  using Element = Value;
  using Scalar = curve::Fr;

  explicit CurveField(mpz_class const& /*modulus*/) {}

  /// Elements of Fr are scalars as they stand.
  static mpz_class radix() { return 1; }
  static Scalar scalar(mpz_class const& value) {
    return Scalar::of(field::to_limbs<Scalar::Value>(value % field::to_mpz(Scalar::modulus())));
  }

  static CYCLOTOME_INLINE Element add(Element const& a, Element const& b) { return a + b; }
  static CYCLOTOME_INLINE Element subtract(Element const& a, Element const& b) { return a - b; }
  static CYCLOTOME_INLINE Element times(Element const& a, Scalar const& b) {
    return b == Scalar::one() ? a : a * b;
  }
};

template <class Element>
using Field =
    std::conditional_t<std::is_class_v<Element>, CurveField<Element>, field::WordField<Element>>;

template <class Element>
using ScalarOf = Field<Element>::Scalar;

template <class Element>
inline constexpr bool kIsPoint = std::is_same_v<Element, curve::G1>;

}  // namespace cyclotome::ntt
