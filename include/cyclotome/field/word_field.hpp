// Arithmetic on u32, u64 or u128, modulo an odd number given at run time. Only one factor of each
// product is in Montgomery form, so data stays in ordinary form and is never converted.
#pragma once

#include <bit>

#include "cyclotome/field/gmp.hpp"
#include "cyclotome/field/montgomery.hpp"

namespace cyclotome::field {

/// Results lie below the modulus, which may fill the integer's top bit. `InLanes` is as for
/// MontgomeryReducer.
template <class Integer, bool InLanes = false>
class WordField {
 public:
  using Element = Integer;
  /// x * R mod m, where R = 2^(bits of Integer). A product of two is one again.
  using Scalar = Integer;

  explicit WordField(mpz_class const& odd_modulus) : reducer_(to_limbs<Value>(odd_modulus)) {}

  static mpz_class radix() { return mpz_class(1) << Value::kBits; }
  /// Needs value >= 0.
  [[nodiscard]] Scalar scalar(mpz_class const& value) const {
    return joined(to_limbs<Value>(value * radix() % to_mpz(reducer_.modulus())));
  }

  [[nodiscard]] CYCLOTOME_INLINE Integer modulus() const { return joined(reducer_.modulus()); }
  [[nodiscard]] CYCLOTOME_INLINE Element add(Element a, Element b) const {
    return joined(reducer_.add(split(a), split(b)));
  }
  [[nodiscard]] CYCLOTOME_INLINE Element subtract(Element a, Element b) const {
    return joined(reducer_.subtract(split(a), split(b)));
  }
  /// `a` may be the modulus or more.
  [[nodiscard]] CYCLOTOME_INLINE Element times(Element a, Scalar b) const {
    return joined(reducer_.multiply(split(a), split(b)));
  }
  /// As `times`, but only below 2m. Needs the modulus's top bit clear.
  [[nodiscard]] CYCLOTOME_INLINE Element times_loosely(Element a, Scalar b) const {
    return joined(reducer_.multiply_loosely(split(b), split(a)));
  }

 private:
  using Word = std::conditional_t<sizeof(Integer) == 4, u32, NativeWord>;
  static constexpr int kWords = 8 * sizeof(Integer) / kWordBits<Word>;
  using Value = Limbs<Word, kWords>;

  static CYCLOTOME_INLINE Value split(Integer a) { return std::bit_cast<Value>(a); }
  static CYCLOTOME_INLINE Integer joined(Value const& value) {
    return std::bit_cast<Integer>(value);
  }

  MontgomeryReducer<Word, kWords, InLanes> reducer_;
};

}  // namespace cyclotome::field
