// A batch of powers, as kernels see it.
#pragma once

#include "cyclotome/field/division.hpp"
#include "cyclotome/modexp/options.hpp"

namespace cyclotome::modexp {

using Word = field::NativeWord;
inline constexpr int kWordBits = field::kWordBits<Word>;
inline constexpr int kWordsInLimb = 64 / kWordBits;

struct Number {
  u64 const* limb;
  int limbs;

  /// Gives the words by their number, and 0 beyond both ends.
  CYCLOTOME_INLINE Word operator()(int i) const {
    if (static_cast<unsigned>(i) >= static_cast<unsigned>(words())) return 0;
    return reinterpret_cast<Word const*>(limb)[i];
  }
  [[nodiscard]] CYCLOTOME_INLINE int words() const { return limbs * kWordsInLimb; }

  /// `count` bits, below 64, from the one at `first` up.
  [[nodiscard]] CYCLOTOME_INLINE u64 bits(int first, int count) const {
    int const i = first >> 6;
    int const skipped = first & 63;
    u64 const low = i < limbs ? limb[i] >> skipped : 0;
    u64 const high = skipped + count > 64 && i + 1 < limbs ? limb[i + 1] << (64 - skipped) : 0;
    return (low | high) & ((u64{1} << count) - 1);
  }

  [[nodiscard]] CYCLOTOME_INLINE int bit_length() const {
    int top = limbs - 1;
    while (top > 0 && limb[top] == 0) --top;
    return 64 * top + device::bit_length(limb[top]);
  }

  template <class Value>
  [[nodiscard]] CYCLOTOME_INLINE Value low_words() const {
    Value value;
    for (int i = 0; i < Value::kBits / kWordBits; ++i) value.word[i] = (*this)(i);
    return value;
  }
};

struct Column {
  u64 const* limb;
  int limbs;
  int stride;  ///< 0 if one number stands for all

  CYCLOTOME_INLINE Number operator[](i64 row) const { return {limb + row * stride, limbs}; }
};

struct Cases {
  i64 rows;
  Column bases;  ///< null for base 2
  Column exponents;
  Column moduli;
  u64* results;
  Options options;

  [[nodiscard]] CYCLOTOME_INLINE bool is_base_two() const { return bases.limb == nullptr; }
  [[nodiscard]] CYCLOTOME_INLINE bool needs_division(i64 row) const {
    return options.reduction == Reduction::plain || moduli[row].limb[0] % 2 == 0;
  }
  /// Results are multiplied by 2^this.
  [[nodiscard]] CYCLOTOME_INLINE int form_bits() const {
    if (options.form == Form::standard) return 0;
    return 64 * (options.form_limbs != 0 ? options.form_limbs : moduli.limbs);
  }

  /// Into a row of an array that is shaped as the results.
  template <class Value>
  CYCLOTOME_INLINE void store(Value const& value, u64* array, i64 row) const {
    Word* const words = reinterpret_cast<Word*>(array + row * moduli.limbs);
    for (int i = 0; i < Value::kBits / kWordBits; ++i) {
      if (i < moduli.limbs * kWordsInLimb) words[i] = value.word[i];
    }
  }
};

/// The width of window that takes the fewest products, its table included.
CYCLOTOME_INLINE int best_window(int exponent_bits, int widest) {
  int const width = exponent_bits <= 4     ? 1
                    : exponent_bits <= 24  ? 2
                    : exponent_bits <= 96  ? 3
                    : exponent_bits <= 320 ? 4
                                           : 5;
  return device::smaller(width, widest);
}

/// A row's power in standard form, by long division, a bit at a time. Needs a modulus above 0.
template <class Divisor>
CYCLOTOME_INLINE void power_by_division(Cases const& cases, i64 row, Divisor const& divisor) {
  using Value = Divisor::Value;
  Value base{};
  Value power{};
  // One call serves both, and one loop below serves squares and products, to keep the code short.
  CYCLOTOME_ROLLED
  for (Word small = 2; small > 0; --small) {
    bool const is_given = small == 2 && !cases.is_base_two();
    auto const word = [&](int i) { return is_given ? cases.bases[row](i) : i == 0 ? small : 0; };
    for (int i = 0; i < divisor.count(); ++i) base.word[i] = power.word[i];
    power = divisor.remainder(word, is_given ? cases.bases[row].words() : 1, 0);
  }
  Number const exponent = cases.exponents[row];
  CYCLOTOME_ROLLED
  for (int step = 2 * exponent.bit_length() - 1; step >= 0; --step) {
    if (step % 2 == 0 && exponent.bits(step / 2, 1) == 0) continue;
    Value factor{};
    for (int i = 0; i < divisor.count(); ++i)
      factor.word[i] = step % 2 == 1 ? power.word[i] : base.word[i];
    power = divisor.multiply(power, factor);
  }
  cases.store(power, cases.results, row);
}

/// Takes a row's result from standard form, where it may equal the modulus, to the form asked for.
template <class Divisor>
CYCLOTOME_INLINE void finish_by_division(Cases const& cases, i64 row, Divisor const& divisor) {
  Number const result{cases.results + row * cases.moduli.limbs, cases.moduli.limbs};
  cases.store(divisor.remainder(result, result.words(), cases.form_bits()), cases.results, row);
}

}  // namespace cyclotome::modexp
