// Moduli of up to 256 bits, in one thread's registers.
#pragma once

#include "cyclotome/field/montgomery.hpp"
#include "modexp/cases.hpp"

namespace cyclotome::modexp {

template <int Bits, bool IsBaseTwo>
struct NarrowPowers {
  using Modulo = field::MontgomeryReducer<Word, Bits / kWordBits>;
  using Divisor = field::Divisor<Word, Bits / kWordBits>;
  using Value = Modulo::Value;
  static constexpr int kWidestWindow = 4;
  /// A power is one long chain. A GPU has other threads to run meanwhile; a CPU needs other rows.
  static constexpr int kRows = device::kIsGpu ? 1 : 256 / Bits;

  struct Chain {
    i64 row;
    Number exponent;
    Modulo modulo;
    Value form;
  };

  Cases cases;

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    Chain chains[kRows];
    int length = 0;
    each(chains, [&](Chain& chain, int i) {
      chain.row = device::smaller(thread * kRows + i, cases.rows - 1);
      chain.exponent = cases.exponents[chain.row];
      // A row that needs division goes along with the others, to no effect.
      Value odd = modulus(chain.row);
      odd.word[0] |= 1;
      chain.modulo = Modulo(odd);
      if (!cases.needs_division(chain.row))
        length = device::larger(length, chain.exponent.bit_length());
    });
    if constexpr (IsBaseTwo) {
      by_doubling(chains, length);
    } else {
      by_windows(chains, length);
    }
    bool const keeps_form = cases.form_bits() == Bits;
    each(chains, [&](Chain const& chain, int /*i*/) {
      cases.store(keeps_form ? chain.form : chain.modulo.from_form(chain.form), cases.results,
                  chain.row);
    });
    CYCLOTOME_ROLLED
    for (i64 row = thread * kRows; row <= chains[kRows - 1].row; ++row) {
      if (cases.needs_division(row) || (cases.form_bits() != 0 && !keeps_form)) divide(row);
    }
  }

  template <class F>
  static CYCLOTOME_INLINE void each(Chain* chains, F const& f) {
    CYCLOTOME_UNROLL
    for (int i = 0; i < kRows; ++i) f(chains[i], i);
  }

  [[nodiscard]] CYCLOTOME_INLINE Value modulus(i64 row) const {
    return cases.moduli[row].template low_words<Value>();
  }

  CYCLOTOME_INLINE void divide(i64 row) const {
    if (modulus(row) == Value{}) return cases.store(Value{}, cases.results, row);
    Divisor const divisor(modulus(row));
    if (cases.needs_division(row)) power_by_division(cases, row, divisor);
    if (cases.form_bits() != 0) finish_by_division(cases, row, divisor);
  }

  /// The first step of division takes in the exponent's top bits, which saves as many squarings.
  static CYCLOTOME_INLINE void by_doubling(Chain* chains, int length) {
    constexpr int kTopBits = kWordBits == 32 ? 5 : 6;
    int left = device::larger(length - kTopBits, 0);
    each(chains, [&](Chain& chain, int /*i*/) {
      auto const top = static_cast<int>(chain.exponent.bits(left, kTopBits));
      chain.form = Divisor(chain.modulo.modulus()).power_of_two(Bits + top);
    });
    for (int count = 0; left > 0; left -= count) {
      count = (left - 1) % kWordBits + 1;
      Word bits[kRows];
      each(chains,
           [&](Chain const& chain, int i) { bits[i] = chain.exponent((left - 1) / kWordBits); });
      CYCLOTOME_ROLLED
      for (Word bit = Word{1} << (count - 1); bit != 0; bit >>= 1) {
        each(chains, [&](Chain& chain, int i) {
          chain.form =
              chain.modulo.doubled_if(chain.modulo.square(chain.form), (bits[i] & bit) != 0);
        });
      }
    }
  }

  /// Windows of fixed width keep a warp's threads in step.
  CYCLOTOME_INLINE void by_windows(Chain* chains, int length) const {
    int const width = best_window(length, kWidestWindow);
    Value table[kRows][1 << kWidestWindow];
    Value bases[kRows];
    each(chains, [&](Chain& chain, int i) {
      Divisor const divisor(chain.modulo.modulus());
      Number const base = cases.bases[chain.row];
      table[i][0] = divisor.power_of_two(Bits);
      table[i][1] = chain.form = bases[i] = divisor.remainder(base, base.words(), Bits);
    });
    int const entries = 1 << width;
    CYCLOTOME_ROLLED
    for (int entry = 2; entry < entries; ++entry) {
      each(chains, [&](Chain& chain, int i) {
        table[i][entry] = chain.form = chain.modulo.multiply(chain.form, bases[i]);
      });
    }

    int place = device::larger(length - 1, 0) / width * width;
    each(chains,
         [&](Chain& chain, int i) { chain.form = table[i][chain.exponent.bits(place, width)]; });
    while ((place -= width) >= 0) {
      CYCLOTOME_ROLLED
      for (int step = 0; step < width; ++step)
        each(chains, [](Chain& chain, int /*i*/) { chain.form = chain.modulo.square(chain.form); });
      each(chains, [&](Chain& chain, int i) {
        u64 const digit = chain.exponent.bits(place, width);
        if (digit != 0 || kRows > 1)
          chain.form = chain.modulo.multiply(chain.form, table[i][digit]);
      });
    }
  }
};

}  // namespace cyclotome::modexp
