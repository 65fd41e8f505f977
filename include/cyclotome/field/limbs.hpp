// Unsigned integers of a fixed number of words.
#pragma once

#include "cyclotome/field/carry_chain.hpp"
#include "cyclotome/field/x86_rows.hpp"

namespace cyclotome::field {

/// As wide as the device's multiplier.
using NativeWord = std::conditional_t<device::kIsGpu, u32, u64>;

/// Least significant word first.
template <class Word, int Count>
struct Limbs {
  static constexpr int kBits = Count * kWordBits<Word>;
  Word word[Count];

  /// The low kBits bits of `value`.
  static CYCLOTOME_INLINE constexpr Limbs of(u128 value) {
    Limbs limbs{};
    CYCLOTOME_UNROLL
    for (int i = 0; i < Count; ++i) {
      limbs.word[i] = static_cast<Word>(value);
      value >>= kWordBits<Word>;
    }
    return limbs;
  }

  [[nodiscard]] CYCLOTOME_INLINE constexpr u128 low_128_bits() const { return bits_from(0); }
  [[nodiscard]] CYCLOTOME_INLINE constexpr u128 high_128_bits() const {
    return bits_from(Count - 128 / kWordBits<Word>);
  }

  [[nodiscard]] CYCLOTOME_INLINE constexpr u128 bits_from(int first_word) const {
    u128 value = 0;
    CYCLOTOME_UNROLL
    for (int i = Count - 1; i >= first_word; --i) value = value << kWordBits<Word> | word[i];
    return value;
  }
  [[nodiscard]] CYCLOTOME_INLINE constexpr bool bit(int i) const {
    return (word[i / kWordBits<Word>] >> i % kWordBits<Word> & 1) != 0;
  }

  /// Drops the top bit.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Limbs doubled() const {
    Limbs twice{};
    CYCLOTOME_UNROLL
    for (int i = 0; i < Count; ++i)
      twice.word[i] = word[i] << 1 | (i > 0 ? word[i - 1] >> (kWordBits<Word> - 1) : 0);
    return twice;
  }

  /// Rounded down.
  [[nodiscard]] CYCLOTOME_INLINE constexpr Limbs halved() const {
    Limbs half{};
    CYCLOTOME_UNROLL
    for (int i = 0; i < Count; ++i)
      half.word[i] = word[i] >> 1 | (i + 1 < Count ? word[i + 1] << (kWordBits<Word> - 1) : 0);
    return half;
  }

  friend CYCLOTOME_INLINE constexpr bool operator==(Limbs const& a, Limbs const& b) {
    Word difference = 0;
    CYCLOTOME_UNROLL
    for (int i = 0; i < Count; ++i) difference |= a.word[i] ^ b.word[i];
    return difference == 0;
  }
};

/// a += b & mask, dropping the carry out.
template <class Word, int Count>
CYCLOTOME_INLINE constexpr void add_to(Limbs<Word, Count>& a, Limbs<Word, Count> const& b,
                                       Word mask) {
  CarryChain<Word> chain;
  CYCLOTOME_UNROLL
  for (int i = 0; i < Count; ++i) a.word[i] = chain.add(a.word[i], b.word[i] & mask);
}

/// a -= b. Returns all ones if that borrows, else 0.
template <class Word, int Count>
CYCLOTOME_INLINE constexpr Word subtract_from(Limbs<Word, Count>& a, Limbs<Word, Count> const& b) {
  CarryChain<Word> chain;
  CYCLOTOME_UNROLL
  for (int i = 0; i < Count; ++i) a.word[i] = chain.subtract(a.word[i], b.word[i]);
  return chain.subtract(0, 0);
}

template <class Word, int Count>
CYCLOTOME_INLINE constexpr bool operator<(Limbs<Word, Count> a, Limbs<Word, Count> const& b) {
  return subtract_from(a, b) != 0;
}

/// A sum of rows a * digit * 2^(row * word bits), added in order. Products at even and at odd
/// positions gather apart, so that within each they lie end to end and one chain adds a row's.
template <class Word, int Count>
class RowSum {
 public:
  using Factor = Limbs<Word, Count>;

  /// Adds the row's products of words `first` and up.
  CYCLOTOME_INLINE constexpr void add_row(int row, Factor const& a, Word digit, int first = 0) {
    add_alternate({}, row, a, digit, first);
    add_alternate({}, row, a, digit, first + 1);
  }

  /// Adds a whole row, whose digit is choose(the sum's word at the row's position).
  template <class Choose>
  CYCLOTOME_INLINE constexpr void add_chosen_row(int row, Factor const& a, Choose const& choose) {
    CarryChain<Word> chain;
    Word& lowest = halves_[row & 1][row];
    if (row > 0) lowest = chain.add(lowest, halves_[~row & 1][row]);
    Word const digit = choose(lowest);
    add_alternate(chain, row, a, digit, 1);
    add_alternate({}, row, a, digit, 0);
  }

  /// The words from `First` up. Those below must all have gone through `add_chosen_row`.
  template <int First = 0>
  [[nodiscard]] CYCLOTOME_INLINE constexpr Limbs<Word, 2 * Count - First> total() const {
    Limbs<Word, 2 * Count - First> sum{};
    CarryChain<Word> chain;
    CYCLOTOME_UNROLL
    for (int i = First; i < 2 * Count; ++i) {
      sum.word[i - First] = i == 0 ? halves_[0][0] : chain.add(halves_[0][i], halves_[1][i]);
    }
    return sum;
  }

 private:
  /// The sum so far is below 2^((row + Count + 1) * word bits), so no carry passes that.
  CYCLOTOME_INLINE constexpr void add_alternate(CarryChain<Word> chain, int row, Factor const& a,
                                                Word digit, int first) {
    Word* const sum = halves_[(row + first) & 1] + row;
    CYCLOTOME_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (j < first || (j - first) % 2 != 0) continue;
      chain.multiply_add(a.word[j], digit, sum[j], sum[j + 1]);
      if (j + 2 == Count) sum[Count] = chain.add(sum[Count], 0);
    }
  }

  Word halves_[2][2 * Count]{};
};

/// 64-bit words have no carry flag to keep, and do better with one sum and a word of carry.
template <int Count>
class RowSum<u64, Count> {
 public:
  CYCLOTOME_INLINE constexpr void add_row(int row, Limbs<u64, Count> const& a, u64 digit,
                                          int first = 0) {
    if constexpr (kHasRowInstructions<Count>) {
      if (first == 0 && !std::is_constant_evaluated())
        return add_whole_row(a.word, digit, sum_ + row);
    }
    u64 carry = 0;
    CYCLOTOME_UNROLL
    for (int j = first; j < Count; ++j) {
      u128 const product = u128{a.word[j]} * digit;
      u64 const partial = static_cast<u64>(product) + sum_[row + j];
      u64 const high = static_cast<u64>(product >> 64) + static_cast<u64>(partial < sum_[row + j]);
      sum_[row + j] = partial + carry;
      carry = high + static_cast<u64>(sum_[row + j] < partial);
    }
    sum_[row + Count] += carry;
  }

  template <class Choose>
  CYCLOTOME_INLINE constexpr void add_chosen_row(int row, Limbs<u64, Count> const& a,
                                                 Choose const& choose) {
    add_row(row, a, choose(sum_[row]));
  }

  template <int First = 0>
  [[nodiscard]] CYCLOTOME_INLINE constexpr Limbs<u64, 2 * Count - First> total() const {
    Limbs<u64, 2 * Count - First> sum{};
    CYCLOTOME_UNROLL
    for (int i = First; i < 2 * Count; ++i) sum.word[i - First] = sum_[i];
    return sum;
  }

 private:
  u64 sum_[2 * Count]{};
};

template <class Word, int Count>
CYCLOTOME_INLINE constexpr Limbs<Word, 2 * Count> full_product(Limbs<Word, Count> const& a,
                                                               Limbs<Word, Count> const& b) {
  if constexpr (Count == 1) {
    auto const product = DoubleWord<Word>{a.word[0]} * b.word[0];
    return {{static_cast<Word>(product), static_cast<Word>(product >> kWordBits<Word>)}};
  } else {
    RowSum<Word, Count> sum;
    CYCLOTOME_UNROLL
    for (int i = 0; i < Count; ++i) sum.add_row(i, a, b.word[i]);
    return sum.total();
  }
}

/// Whether a CPU's loop over lanes gains by `product_of_halves`: twofold, for a transform.
#if defined(__AVX512DQ__) && !defined(__CUDACC__)
inline constexpr bool kHasWideVectors = true;
#else
inline constexpr bool kHasWideVectors = false;
#endif

/// As `full_product`, from four products of 32 bits. No vector has the high half of a wider one.
CYCLOTOME_INLINE constexpr Limbs<u64, 2> product_of_halves(u64 a, u64 b) {
  constexpr u64 kLow = 0xffffffff;
  u64 const lowest = (a & kLow) * (b & kLow);
  u64 const first = (a >> 32) * (b & kLow) + (lowest >> 32);
  u64 const second = (a & kLow) * (b >> 32) + (first & kLow);
  return {{second << 32 | (lowest & kLow), (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32)}};
}

/// Takes each cross product once, and doubles their sum.
template <class Word, int Count>
CYCLOTOME_INLINE constexpr Limbs<Word, 2 * Count> full_square(Limbs<Word, Count> const& a) {
  if constexpr (Count * sizeof(Word) <= 8) return full_product(a, a);
  RowSum<Word, Count> cross;
  CYCLOTOME_UNROLL
  for (int i = 0; i < Count; ++i) cross.add_row(i, a, a.word[i], i + 1);
  Limbs<Word, 2 * Count> square = cross.total().doubled();
  CarryChain<Word> chain;
  CYCLOTOME_UNROLL
  for (int i = 0; i < Count; ++i)
    chain.multiply_add(a.word[i], a.word[i], square.word[2 * i], square.word[2 * i + 1]);
  return square;
}

}  // namespace cyclotome::field
