// Montgomery's multiplication modulo any odd m below R = 2^bits, with or without its top bit set.
// The form of x is x * R mod m. Make the object constexpr to fix the modulus at compile time.
#pragma once

#include <bit>

#include "cyclotome/field/limbs.hpp"

namespace cyclotome::field {

/// 1 / odd mod 2^(word bits).
template <class Word>
CYCLOTOME_INLINE constexpr Word word_inverse(Word odd) {
  // This start is right to 5 bits, and each of Newton's steps doubles them.
  Word inverse = (3 * odd) ^ 2;
  CYCLOTOME_UNROLL
  for (int bits = 5; bits < kWordBits<Word>; bits *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

/// The operations that need no set-up beyond one word's inverse. Results lie in [0, m).
/// `InLanes` suits code that a CPU runs for many lanes at once.
template <class Word, int Count, bool InLanes = false>
class MontgomeryReducer {
 public:
  using Value = Limbs<Word, Count>;

  MontgomeryReducer() = default;
  CYCLOTOME_INLINE constexpr explicit MontgomeryReducer(Value const& odd_modulus)
      : modulus_(odd_modulus),
        inverse_(word_inverse(static_cast<Inverse>(odd_modulus.low_128_bits()))) {}

  [[nodiscard]] CYCLOTOME_INLINE constexpr Value const& modulus() const { return modulus_; }

  /// t / R mod m. Needs t < m * R. `Loosely`, it lies in (0, 2m), which needs m < R / 2.
  template <bool Loosely = false>
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value reduce(Limbs<Word, 2 * Count> const& t) const {
    // Builds the multiple u * m, u < R, whose low half is t's. The high halves are both below m,
    // so their difference needs at most one correction, and no bit beyond the modulus's own.
    if constexpr (Value::kBits <= 64) {
      using Whole = Limbs<Inverse, 1>;
      auto const halves = std::bit_cast<Limbs<Inverse, 2>>(t);
      Inverse const multiple =
          product(std::bit_cast<Whole>(modulus_), Whole{halves.word[0] * inverse_}).word[1];
      return difference<Loosely>(std::bit_cast<Value>(halves.word[1]),
                                 std::bit_cast<Value>(multiple));
    } else {
      RowSum<Word, Count> multiple;
      Value high{};
      CYCLOTOME_UNROLL
      for (int i = 0; i < Count; ++i) {
        multiple.add_chosen_row(
            i, modulus_, [&](Word so_far) -> Word { return (t.word[i] - so_far) * inverse_; });
        high.word[i] = t.word[Count + i];
      }
      return difference<Loosely>(high, multiple.template total<Count>());
    }
  }

  /// a * b / R mod m, below 2m, with fewer additions. Needs a < m < R / 2.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value multiply_loosely(Value const& a,
                                                                  Value const& b) const {
    if constexpr (kUsesHalves) {
      auto const t = product(a, b);
      return {t.word[1] - product(modulus_, Value{t.word[0] * inverse_}).word[1] +
              modulus_.word[0]};
    } else if constexpr (Count == 1) {
      auto const t = DoubleWord<Word>{a.word[0]} * b.word[0];
      Word const digit = static_cast<Word>(t) * -inverse_;
      return {static_cast<Word>((t + DoubleWord<Word>{digit} * modulus_.word[0]) >> Value::kBits)};
    } else {
      RowSum<Word, Count> sum;
      CYCLOTOME_UNROLL
      for (int i = 0; i < Count; ++i) {
        sum.add_row(i, a, b.word[i]);
        sum.add_chosen_row(i, modulus_, [&](Word so_far) -> Word {
          return so_far * -static_cast<Word>(inverse_);
        });
      }
      return sum.template total<Count>();
    }
  }

  /// a * b / R mod m. One factor must be below m.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value multiply(Value const& a, Value const& b) const {
    return reduce(product(a, b));
  }
  /// a * a / R mod m. Needs a * a < m * R.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value square(Value const& a) const {
    return reduce(kUsesHalves ? product(a, a) : full_square(a));
  }
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value from_form(Value const& a) const {
    Limbs<Word, 2 * Count> wide{};
    CYCLOTOME_UNROLL
    for (int i = 0; i < Count; ++i) wide.word[i] = a.word[i];
    return reduce(wide);
  }

  /// Needs a - b to be from -m up, and below m.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value subtract(Value a, Value const& b) const {
    Word const borrowed = subtract_from(a, b);
    add_to(a, modulus_, borrowed);
    return a;
  }
  /// Needs a < m and b <= m. Taken as a - (m - b), since a + b may not fit.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value add(Value const& a, Value const& b) const {
    Value complement = modulus_;
    subtract_from(complement, b);
    return subtract(a, complement);
  }
  /// Needs a < m. A GPU skips the work where a whole warp can; a CPU would guess wrongly.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value doubled_if(Value const& a, bool doubles) const {
    if constexpr (device::kIsGpu) return doubles ? add(a, a) : a;
    Value addend{};
    add_to(addend, a, Word{0} - static_cast<Word>(doubles));
    return add(a, addend);
  }

 private:
  /// Up to 64 bits, one step of the whole width takes fewer instructions than one for each word.
  using Inverse = std::conditional_t<Value::kBits == 64, u64, Word>;

  static constexpr bool kUsesHalves = InLanes && kHasWideVectors && Count == 1 && sizeof(Word) == 8;

  template <bool Loosely>
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value difference(Value a, Value const& b) const {
    if constexpr (!Loosely) return subtract(a, b);
    add_to(a, modulus_, ~Word{0});
    subtract_from(a, b);
    return a;
  }

  template <class Factor>
  static CYCLOTOME_INLINE constexpr auto product(Factor const& a, Factor const& b) {
    if constexpr (kUsesHalves) {
      return product_of_halves(a.word[0], b.word[0]);
    } else {
      return full_product(a, b);
    }
  }

  Value modulus_;
  Inverse inverse_;  // 1 / m, to all its bits
};

template <class Word, int Count>
class Montgomery : public MontgomeryReducer<Word, Count> {
 public:
  using Value = Limbs<Word, Count>;
  using Reducer = MontgomeryReducer<Word, Count>;

  CYCLOTOME_INLINE constexpr explicit Montgomery(Value const& odd_modulus)
      : Reducer(odd_modulus), one_(this->add(Value{}, Value::of(1))) {
    for (int i = 0; i < Value::kBits; ++i) one_ = this->add(one_, one_);
    // The form of R, as a power of the form of 2.
    r_squared_ = power(this->add(one_, one_), Value::kBits);
  }

  /// The form of 1.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value const& one() const { return one_; }
  /// The form of R.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value const& r_squared() const { return r_squared_; }

  /// The form of `plain`, which may be m or more.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value to_form(Value const& plain) const {
    return this->multiply(plain, r_squared_);
  }
  /// The form of x * plain, from the form of x.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value scale(Value const& form,
                                                       Value const& plain) const {
    return this->multiply(form, to_form(plain));
  }
  /// The form of x^exponent, from the form of x.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Value power(Value form, u64 exponent) const {
    Value result = one_;
    for (; exponent != 0; exponent >>= 1, form = this->square(form)) {
      if ((exponent & 1) != 0) result = this->multiply(result, form);
    }
    return result;
  }

 private:
  Value one_;
  Value r_squared_{};
};

// Limbs are as wide as the device's multiplier, where the width allows.
using Montgomery64 = std::conditional_t<device::kIsGpu, Montgomery<u32, 2>, Montgomery<u64, 1>>;
using Montgomery96 = Montgomery<u32, 3>;
using Montgomery128 = std::conditional_t<device::kIsGpu, Montgomery<u32, 4>, Montgomery<u64, 2>>;

}  // namespace cyclotome::field
