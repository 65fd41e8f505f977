// Moduli of up to 256 bits: a thread to a row, in registers.
#pragma once

#include "cyclotome/field/montgomery.hpp"
#include "modexp/cases.hpp"

namespace cyclotome::modexp {

template <int Bits, bool IsBaseTwo>
struct NarrowPowers {
  using Modulo = field::MontgomeryReducer<Word, Bits / kWordBits>;
  using Divisor = field::Divisor<Word, Bits / kWordBits>;
  using Value = typename Modulo::Value;
  static constexpr int kWidestWindow = 4;

  Cases cases;

  CYCLOTOME_INLINE void operator()(i64 row) const {
    auto const modulus = cases.moduli[row].template low_words<Value>();
    if (modulus == Value{}) return cases.store(modulus, cases.results, row);
    Divisor const divisor(modulus);
    if (cases.needs_division(row)) {
      power_by_division(cases, row, divisor);
    } else {
      Modulo const modulo(modulus);
      Value form;
      if constexpr (IsBaseTwo) {
        form = by_doubling(modulo, divisor, cases.exponents[row]);
      } else {
        form = by_windows(modulo, divisor, cases.bases[row], cases.exponents[row]);
      }
      if (cases.form_bits() == Bits) return cases.store(form, cases.results, row);
      cases.store(modulo.from_form(form), cases.results, row);
    }
    if (cases.form_bits() != 0) finish_by_division(cases, row, divisor);
  }

  /// The first step of division takes in the exponent's top bits, which saves as many squarings.
  static CYCLOTOME_INLINE Value by_doubling(Modulo const& modulo, Divisor const& divisor,
                                            Number const& exponent) {
    constexpr int kTopBits = kWordBits == 32 ? 5 : 6;
    int left = device::larger(exponent.bit_length() - kTopBits, 0);
    Value form = divisor.power_of_two(Bits + static_cast<int>(exponent.bits(left, kTopBits)));
    while (left > 0) {
      int const word = (left - 1) / kWordBits;
      Word bits = exponent(word) << (kWordBits - 1 - (left - 1) % kWordBits);
      CYCLOTOME_ROLLED
      for (; left > word * kWordBits; --left, bits <<= 1)
        form = modulo.square_and_double(form, bits >> (kWordBits - 1));
    }
    return form;
  }

  /// Windows of fixed width keep a warp's threads in step.
  static CYCLOTOME_INLINE Value by_windows(Modulo const& modulo, Divisor const& divisor,
                                           Number const& base, Number const& exponent) {
    int const length = exponent.bit_length();
    int const width = best_window(length, kWidestWindow);
    Value table[1 << kWidestWindow];
    table[0] = divisor.power_of_two(Bits);
    Value const first = table[1] = divisor.remainder(base, base.words(), Bits);
    Value form = first;
    CYCLOTOME_ROLLED
    for (int i = 2; i < 1 << width; ++i) table[i] = form = modulo.multiply(form, first);

    int place = device::larger(length - 1, 0) / width * width;
    form = table[exponent.bits(place, width)];
    while ((place -= width) >= 0) {
      u64 const digit = exponent.bits(place, width);
      CYCLOTOME_ROLLED
      for (int i = 0; i < width; ++i) form = modulo.square(form);
      if (digit != 0) form = modulo.multiply(form, table[digit]);
    }
    return form;
  }
};

}  // namespace cyclotome::modexp
