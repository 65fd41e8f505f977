// Arithmetic modulo any m from 1 up, by long division: Knuth's algorithm D, for the remainder only.
#pragma once

#include "cyclotome/field/limbs.hpp"

namespace cyclotome::field {

/// With `IsFixed` every loop has a constant length, and values stay in registers. Without, the
/// work follows the modulus's own length, and only that many words of a value have meaning.
template <class Word, int Capacity, bool IsFixed = true>
class Divisor {
 public:
  using Value = Limbs<Word, Capacity>;
  static constexpr int kBits = kWordBits<Word>;

  /// Needs modulus > 0.
  CYCLOTOME_INLINE explicit Divisor(Value const& modulus) : raised_(modulus) {
    int length = 0;
    for (int i = 0; i < Capacity; ++i) {
      if (modulus.word[i] != 0) length = i * kBits + device::bit_length(modulus.word[i]);
    }
    count_ = (length + kBits - 1) / kBits;
    shift_ = count() * kBits - length;
    raise(raised_);
  }

  [[nodiscard]] CYCLOTOME_INLINE int count() const { return IsFixed ? Capacity : count_; }

  /// x * 2^places mod m, where word(i) gives each of x's words, and 0 for any other i.
  template <class Words>
  [[nodiscard]] CYCLOTOME_INLINE Value remainder(Words const& word, int words, int places) const {
    int const whole = (places + shift_) / kBits;
    int const part = (places + shift_) % kBits;
    auto const moved = [&](int i) { return joined(word(i - whole), word(i - whole - 1), part); };
    // The top words go in at once, but for one: that keeps them below the divisor.
    int next = words + whole;
    while (next >= 0 && moved(next) == 0) --next;
    next = device::larger(next - (count() - 1), -1);
    Value rest{};
    for (int i = 0; i + 1 < count(); ++i) rest.word[i] = moved(next + 1 + i);
    CYCLOTOME_ROLLED
    for (int i = next; i >= 0; --i) bring_down(rest, moved(i));
    lower(rest);
    return rest;
  }

  /// 2^exponent mod m, with one step of division for each word beyond the modulus's. Needs m odd.
  [[nodiscard]] CYCLOTOME_INLINE Value power_of_two(int exponent) const {
    int const top = count() * kBits - 1;
    if (shift_ == top) return {};  // m is 1
    int const steps = device::larger(exponent + shift_ - top + kBits - 1, 0) / kBits;
    int const first = exponent + shift_ - steps * kBits;
    Value rest{};
    for (int i = 0; i < count(); ++i)
      rest.word[i] = i == first / kBits ? Word{1} << first % kBits : 0;
    CYCLOTOME_ROLLED
    for (int step = 0; step < steps; ++step) bring_down(rest, 0);
    lower(rest);
    return rest;
  }

  /// Needs a < m.
  [[nodiscard]] CYCLOTOME_INLINE Value multiply(Value a, Value const& b) const {
    raise(a);
    Limbs<Word, 2 * Capacity> product{};
    for (int i = 0; i < count(); ++i) {
      Word carry = 0;
      for (int j = 0; j < count(); ++j) {
        Double const sum = Double{a.word[j]} * b.word[i] + product.word[i + j] + carry;
        product.word[i + j] = static_cast<Word>(sum);
        carry = static_cast<Word>(sum >> kBits);
      }
      product.word[i + count()] = carry;
    }
    for (int i = 0; i < count(); ++i) a.word[i] = product.word[count() + i];
    for (int i = count() - 1; i >= 0; --i) bring_down(a, product.word[i]);
    lower(a);
    return a;
  }

 private:
  using Double = DoubleWord<Word>;

  /// The high word of (high, low) * 2^places, for places < kBits.
  static CYCLOTOME_INLINE Word joined(Word high, Word low, int places) {
    return high << places | low >> 1 >> (kBits - 1 - places);
  }

  // Whole words move one place at a time, since registers cannot be indexed.
  CYCLOTOME_INLINE void raise(Value& x) const {
    CYCLOTOME_ROLLED
    for (int places = shift_; places >= kBits; places -= kBits) {
      for (int i = count() - 1; i >= 0; --i) x.word[i] = i > 0 ? x.word[i - 1] : 0;
    }
    for (int i = count() - 1; i >= 0; --i)
      x.word[i] = joined(x.word[i], i > 0 ? x.word[i - 1] : 0, shift_ % kBits);
  }
  CYCLOTOME_INLINE void lower(Value& x) const {
    CYCLOTOME_ROLLED
    for (int places = shift_; places >= kBits; places -= kBits) {
      for (int i = 0; i < count(); ++i) x.word[i] = i + 1 < count() ? x.word[i + 1] : 0;
    }
    for (int i = 0; i < count(); ++i) {
      Word const above = i + 1 < count() ? x.word[i + 1] : 0;
      x.word[i] = x.word[i] >> shift_ % kBits | above << 1 << (kBits - 1 - shift_ % kBits);
    }
  }

  /// rest = (rest * 2^kBits + word) mod raised_. Needs rest < raised_.
  CYCLOTOME_INLINE void bring_down(Value& rest, Word word) const {
    Word top = rest.word[count() - 1];
    for (int i = count() - 1; i > 0; --i) rest.word[i] = rest.word[i - 1];
    rest.word[0] = word;
    // As the divisor's top bit is set, this is at most 2 too large.
    Word const leading = raised_.word[count() - 1];
    Word const quotient =
        top >= leading
            ? ~Word{0}
            : static_cast<Word>((Double{top} << kBits | rest.word[count() - 1]) / leading);
    Word carry = 0;
    for (int i = 0; i < count(); ++i) {
      Double const product = Double{raised_.word[i]} * quotient + carry;
      auto const low = static_cast<Word>(product);
      carry = static_cast<Word>(product >> kBits) + static_cast<Word>(rest.word[i] < low);
      rest.word[i] -= low;
    }
    CYCLOTOME_ROLLED
    for (top -= carry; top != 0; top += carry) {
      carry = 0;
      for (int i = 0; i < count(); ++i) {
        Double const sum = Double{rest.word[i]} + raised_.word[i] + carry;
        rest.word[i] = static_cast<Word>(sum);
        carry = static_cast<Word>(sum >> kBits);
      }
    }
  }

  Value raised_;  ///< m * 2^shift_, whose top bit is set
  int count_;
  int shift_;
};

}  // namespace cyclotome::field
