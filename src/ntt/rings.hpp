// Cooley and Tukey's butterfly, (a, b) to (a + w * b, a - w * b), reducing as little as each
// modulus allows. `times` takes and gives the same range, and `reduced` brings it below the
// modulus.
#pragma once

#include "cyclotome/ntt/domain.hpp"
#include "ntt/fields.hpp"

namespace cyclotome::ntt {

using LaneField64 = field::WordField<u64, true>;

/// For any field.
template <class Value, class Base = Field<Value>>
struct StrictRing : Base {
  CYCLOTOME_INLINE void butterfly(Value& a, Value& b, ScalarOf<Value> const& w) const {
    Value const product = this->times(b, w);
    b = this->subtract(a, product);
    a = this->add(a, product);
  }
  static CYCLOTOME_INLINE Value reduced(Value const& a) { return a; }
};

/// Below 2^31, of x and x - m the right one is the smaller without sign.
struct Ring31 : Field<u32> {
  /// Given to the compiler as a number of its own, each correction is one instruction of a GPU.
  u32 negated_modulus = 0 - modulus();

  [[nodiscard]] CYCLOTOME_INLINE u32 lowered(u32 a) const {
    return device::smaller(a, a - modulus());
  }
  [[nodiscard]] CYCLOTOME_INLINE u32 times(u32 a, u32 w) const {
    return lowered(times_loosely(a, w));
  }
  CYCLOTOME_INLINE void butterfly(u32& a, u32& b, u32 w) const {
    u32 const product = times(b, w);
    b = device::smaller(a - product, a - product - negated_modulus);
    a = lowered(a + product);
  }
  static CYCLOTOME_INLINE u32 reduced(u32 a) { return a; }
};

/// Harvey's butterfly: below 2^62, values may lie anywhere below 4m, with one correction of three.
struct Ring62 : LaneField64 {
  [[nodiscard]] CYCLOTOME_INLINE u64 times(u64 a, u64 w) const { return times_loosely(a, w); }
  CYCLOTOME_INLINE void butterfly(u64& a, u64& b, u64 w) const {
    u64 const product = times(b, w);
    u64 const first = lowered(a, 2 * modulus());
    a = first + product;
    b = first + 2 * modulus() - product;
  }
  [[nodiscard]] CYCLOTOME_INLINE u64 reduced(u64 a) const {
    return lowered(lowered(a, 2 * modulus()), modulus());
  }

 private:
  /// Needs a < 2 * bound <= 2^64, so that the difference's top bit is its sign.
  static CYCLOTOME_INLINE u64 lowered(u64 a, u64 bound) {
    return static_cast<i64>(a - bound) < 0 ? a : a - bound;
  }
};

/// m = 2^64 - 2^32 + 1. Values are any 64 bits, and a carry is worth 2^32 - 1.
/// `Word` is a parameter so that a CPU can test a GPU's.
template <class Word = field::NativeWord>
struct GoldilocksRing {
  using Element = u64;

  static CYCLOTOME_INLINE void butterfly(u64& a, u64& b, u64 w) {
    u64 const product = times(b, w);
    b = minus(a, product);
    a = minus(a, kGoldilocks - product);
  }
  static CYCLOTOME_INLINE u64 reduced(u64 a) { return minus(a, kGoldilocks); }

  /// Montgomery's reduction without products, since 1 / m is 2^32 + 1 modulo 2^64.
  static CYCLOTOME_INLINE u64 times(u64 a, u64 w) {
    if constexpr (field::kHasWideVectors && sizeof(Word) == 8) {
      auto const product = field::product_of_halves(a, w);
      auto const& [low, high] = product.word;
      u64 const multiplier = low + (low << 32);
      return minus(high, multiplier - (multiplier >> 32) - (multiplier < low ? 1 : 0));
    }
    auto const product = std::bit_cast<field::Limbs<u64, 2>>(full_product(split(a), split(w)));
    auto const low = static_cast<u32>(product.word[0]);
    // The multiplier is (sum, low), and its product with m has this for its high half.
    field::CarryChain<u32> chain;
    u32 const sum = chain.add(low, static_cast<u32>(product.word[0] >> 32));
    u32 const excess = chain.add(sum, 0);
    return minus(product.word[1], (u64{sum} << 32 | low) - excess);
  }

 private:
  using Pair = field::Limbs<Word, 64 / field::kWordBits<Word>>;

  static CYCLOTOME_INLINE Pair split(u64 a) { return std::bit_cast<Pair>(a); }

  /// Needs b <= m. Adding m after a borrow is taking 2^32 - 1 away, which cannot borrow again.
  static CYCLOTOME_INLINE u64 minus(u64 a, u64 b) {
    if constexpr (sizeof(Word) == 8) return a - b + (a < b ? kGoldilocks : 0);
    Pair difference = split(a);
    auto const borrowed = static_cast<u32>(subtract_from(difference, split(b)));
    return std::bit_cast<u64>(difference) - borrowed;
  }
};

}  // namespace cyclotome::ntt
