// Crandall and Fagin's irrational base. Of N words, word j starts at bit ceil(p * j / N) and holds
// a signed digit. Its *phase* is -p * j mod N, and its weight 2^(phase / N). Phases add, and
// weights multiply, but for a factor of 2 when the sum wraps past N.
#pragma once

#include <gmpxx.h>

#include <vector>

#include "cyclotome/field/integers.hpp"
#include "cyclotome/mersenne/squarer.hpp"

namespace cyclotome::mersenne {

struct WordLayout {
  WordLayout(u32 p, int words)
      : exponent(p),
        count(words),
        narrow_bits(static_cast<int>(p / words)),
        wide_below(static_cast<int>(p % words)) {}

  u32 exponent;
  int count;
  int narrow_bits;
  int wide_below;  ///< words whose phase is below this have one bit more

  [[nodiscard]] int phase_of(i64 word) const {
    return static_cast<int>((count - word * wide_below % count) % count);
  }

  [[nodiscard]] int word_of(u64 bit) const { return static_cast<int>(bit * count / exponent); }
  [[nodiscard]] u64 first_bit(int word) const { return (u64{exponent} * word + count - 1) / count; }

  /// Calls f(word, first bit, width) for each word in order.
  template <class F>
  void each_word(F const& f) const {
    u64 bit = 0;
    for (int word = 0, phase = 0; word < count; ++word) {
      bool const wide = phase < wide_below;
      int const width = narrow_bits + static_cast<int>(wide);
      f(word, bit, width);
      bit += width;
      phase += (wide ? count : 0) - wide_below;
    }
  }
};

template <class Digit>
std::vector<Digit> to_digits(mpz_class const& value, WordLayout const& layout) {
  static_assert(GMP_NUMB_BITS == 64);
  std::vector<Digit> digits(layout.count);
  i64 carry = 0;
  layout.each_word([&](int word, u64 bit, int width) {
    auto const limb = static_cast<mp_size_t>(bit / 64);
    u128 const window = u128{mpz_getlimbn(value.get_mpz_t(), limb + 1)} << 64 |
                        mpz_getlimbn(value.get_mpz_t(), limb);
    i64 const digit = carry + static_cast<i64>(window >> bit % 64 & ((u64{1} << width) - 1));
    carry = (digit + (i64{1} << (width - 1))) >> width;
    digits[word] = static_cast<Digit>(digit - (carry << width));
  });
  digits[0] += static_cast<Digit>(carry);
  return digits;
}

/// Takes digits of any size.
template <class Digit>
mpz_class from_digits(std::vector<Digit> const& digits, WordLayout const& layout) {
  std::vector<u64> limbs(layout.exponent / 64 + 2);
  i64 carry = 0;
  layout.each_word([&](int word, u64 bit, int width) {
    carry += digits[word];
    u128 const window = static_cast<u128>(carry & ((i64{1} << width) - 1)) << bit % 64;
    limbs[bit / 64] |= static_cast<u64>(window);
    limbs[bit / 64 + 1] |= static_cast<u64>(window >> 64);
    carry >>= width;
  });
  mpz_class value;
  mpz_import(value.get_mpz_t(), limbs.size(), -1, sizeof(u64), 0, 0, limbs.data());
  value += carry;
  return folded(std::move(value), layout.exponent);
}

}  // namespace cyclotome::mersenne
