// Fr's butterfly for a GPU, where the 32-bit multiplier binds.
//
// The modulus is r = 1 - 2^32 + 2^64 * (2^192 - N), so a step of Montgomery's takes six wide
// multiply-adds. A twiddle may also be *spread* into one factor for each part of the value. The
// parts' products then lie in the same place, and need fewer steps.
#pragma once

#include "ntt/rings.hpp"

namespace cyclotome::ntt {

struct FrRing : RingDefaults {
  using Element = curve::Fr;
  static constexpr int kWords = 8;
  using Words = field::Limbs<u32, kWords>;

  template <int Parts>
  struct Spread {
    static constexpr int kPartWords = (kWords + Parts - 1) / Parts;
    /// The sum of several parts' products needs one step more to fall below r.
    static constexpr int kSteps = Parts == 1 ? kWords : kPartWords + 1;

    /// A part's factor is the twiddle times 2^this.
    static constexpr int exponent(int part) { return 32 * (part * kPartWords + kSteps - kWords); }

    Element factor[Parts];
  };

  static CYCLOTOME_INLINE Element times(Element const& a, Element const& w) {
    return times(a, Spread<1>{w});
  }

  template <int Parts>
  static CYCLOTOME_INLINE Element times(Element const& a, Spread<Parts> const& w) {
    constexpr int kPartWords = Spread<Parts>::kPartWords;
    constexpr int kSteps = Spread<Parts>::kSteps;
    Words const digits = split(a);
    Sum sum;
    field::Limbs<u32, kSteps> multiplier;
    CYCLOTOME_UNROLL
    for (int place = 0; place < kSteps; ++place) {
      int rows = 0;
      CYCLOTOME_UNROLL
      for (int i = place; i < kWords && place < kPartWords; i += kPartWords, ++rows)
        sum.add_row(place, rows, split(w.factor[rows]), digits.word[i]);
      multiplier.word[place] = sum.clear(place, rows);
    }
    Words product = sum.words_from(kSteps);
    field::CarryChain<u32> chain;
    CYCLOTOME_UNROLL
    for (int i = 0; i < kSteps; ++i) {
      u32& word = product.word[kWords - kSteps + i];
      word = chain.subtract(word, multiplier.word[i]);
    }
    return settled(product);
  }

  static CYCLOTOME_INLINE void butterfly(Element& a, Element& b, Element const& product) {
    Words difference = split(a);
    subtract_from(difference, split(product));
    Words sum = split(a);
    add_to(sum, split(product), ~u32{0});
    subtract_from(sum, modulus());
    a = settled(sum);
    b = settled(difference);
  }

 private:
  static CYCLOTOME_INLINE constexpr Words modulus() {
    constexpr auto kModulus = field::from_hex<Words>(curve::ScalarPrime::kHex);
    static_assert(kModulus.word[0] == 1 && kModulus.word[1] == ~u32{0} && !kModulus.bit(255));
    return kModulus;
  }
  static CYCLOTOME_INLINE Words split(Element const& a) { return std::bit_cast<Words>(a); }

  /// Takes a number with a sign, from -r and below r.
  static CYCLOTOME_INLINE Element settled(Words a) {
    if (a.bit(Words::kBits - 1)) add_to(a, modulus(), ~u32{0});
    return std::bit_cast<Element>(a);
  }

  /// As field::RowSum, but with several rows in each place. `earlier` counts those so far.
  class Sum {
   public:
    CYCLOTOME_INLINE void add_row(int place, int earlier, Words const& factor, u32 digit) {
      if (place == 0 && earlier == 0) {
        CYCLOTOME_UNROLL
        for (int j = 0; j < kWords; ++j) {
          u64 const product = u64{factor.word[j]} * digit;
          halves_[j & 1][j] = static_cast<u32>(product);
          halves_[j & 1][j + 1] = static_cast<u32>(product >> 32);
        }
        return;
      }
      add_alternate({}, place, 0, factor, digit, true);
      // Two factors below r leave the top word room.
      add_alternate({}, place, 1, factor, digit, earlier >= 2);
    }

    /// Takes away d * r, for the d that clears the place, but for d * 2^256. Returns d.
    CYCLOTOME_INLINE u32 clear(int place, int earlier) {
      // Its words from 2 up are N.
      Words complement = modulus();
      CYCLOTOME_UNROLL
      for (u32& word : complement.word) word = ~word;
      u32* const odd = halves_[~place & 1] + place;
      field::CarryChain<u32> chain;
      u32 const digit = place == 0 ? halves_[0][0] : chain.add(halves_[place & 1][place], odd[0]);
      odd[1] = chain.add(odd[1], digit);
      odd[2] = chain.add(odd[2], 0);
      // So does one, beside N.
      add_alternate(chain, place, 3, complement, digit, earlier >= 2);
      add_alternate({}, place, 2, complement, digit, true);
      return digit;
    }

    [[nodiscard]] CYCLOTOME_INLINE Words words_from(int place) const {
      Words words;
      field::CarryChain<u32> chain;
      CYCLOTOME_UNROLL
      for (int i = 0; i < kWords; ++i)
        words.word[i] = chain.add(halves_[0][place + i], halves_[1][place + i]);
      return words;
    }

   private:
    CYCLOTOME_INLINE void add_alternate(field::CarryChain<u32> chain, int place, int first,
                                        Words const& factor, u32 digit, bool may_carry) {
      u32* const sum = halves_[(place + first) & 1] + place;
      CYCLOTOME_UNROLL
      for (int j = first; j < kWords; j += 2)
        chain.multiply_add(factor.word[j], digit, sum[j], sum[j + 1]);
      if (may_carry) sum[kWords + first % 2] = chain.add(sum[kWords + first % 2], 0);
    }

    u32 halves_[2][2 * kWords + 1]{};
  };
};

}  // namespace cyclotome::ntt
