// Cooley and Tukey's butterfly, (a, b) to (a + w * b, a - w * b), reducing as little as each
// modulus allows. `times` takes any value and gives a product. `butterfly` takes any value and a
// product. `reduced` brings a value below the modulus.
#pragma once

#include "cyclotome/ntt/domain.hpp"
#include "ntt/fields.hpp"

namespace cyclotome::ntt {

using LaneField64 = field::WordField<u64, true>;

/// What a ring may leave out.
struct RingDefaults {
  /// A twiddle, made ready for several products.
  template <class Scalar>
  static CYCLOTOME_INLINE Scalar prepared(Scalar const& w) {
    return w;
  }
  /// A butterfly's first value goes through this in at least every second stage.
  template <class Value>
  static CYCLOTOME_INLINE Value eased(Value const& a) {
    return a;
  }
  /// Needs a value below 4m.
  template <class Value>
  static CYCLOTOME_INLINE Value times_one(Value const& a) {
    return a;
  }
  template <class Value>
  static CYCLOTOME_INLINE Value reduced(Value const& a) {
    return a;
  }
};

/// For any field.
template <class Value, class Base = Field<Value>>
struct StrictRing : Base, RingDefaults {
  explicit StrictRing(Base const& field) : Base(field) {}

  CYCLOTOME_INLINE void butterfly(Value& a, Value& b, Value const& product) const {
    b = this->subtract(a, product);
    a = this->add(a, product);
  }
};

/// Below 2^31, of x and x - m the right one is the smaller without sign.
class Ring31 : public Field<u32>, public RingDefaults {
 public:
  explicit Ring31(Field<u32> const& field) : Field<u32>(field) {}

  [[nodiscard]] CYCLOTOME_INLINE u32 times(u32 a, u32 w) const {
    return lowered(times_loosely(a, w));
  }
  CYCLOTOME_INLINE void butterfly(u32& a, u32& b, u32 product) const {
    b = device::smaller(a - product, a - product - negated_modulus_);
    a = lowered(a + product);
  }

 private:
  [[nodiscard]] CYCLOTOME_INLINE u32 lowered(u32 a) const {
    return device::smaller(a, a - modulus());
  }

  /// Given to the compiler as a number of its own, each correction is one instruction of a GPU.
  u32 negated_modulus_ = 0 - modulus();
};

/// Needs a < 2 * bound <= 2^64, so that the difference's top bit is its sign.
CYCLOTOME_INLINE u64 lowered(u64 a, u64 bound) {
  return static_cast<i64>(a - bound) < 0 ? a : a - bound;
}

/// From 2^33 to 2^60, for a GPU. Products lie below 3m, and values anywhere below 2^63 + 6m.
///
/// A prepared twiddle is a factor for each half of the value. Their products then lie in the same
/// place and take one step of Montgomery's, not two: six wide multiply-adds in all, not nine.
class Ring60 {
 public:
  using Element = u64;
  struct Halves {
    u64 for_low;
    u64 for_high;
  };

  static bool suits(u64 modulus) { return modulus >> 33 != 0 && modulus >> 60 == 0; }

  explicit Ring60(u64 modulus)
      : modulus_(modulus),
        negated_(0 - modulus),
        thrice_(3 * modulus),
        easing_(0 - (u64{1} << 63) / modulus * modulus),
        negated_inverse_(0 - field::word_inverse(low(modulus))),
        shift_(std::bit_width(modulus) - 33),
        reciprocal_(static_cast<u32>((u128{1} << (64 + shift_)) / modulus)) {}

  [[nodiscard]] CYCLOTOME_INLINE Halves prepared(u64 w) const {
    u32 const digit = low(w) * negated_inverse_;
    u64 lower = w;
    u64 upper = wide(digit, high(modulus_));
    add_product(digit, low(modulus_), lower, upper);
    return {upper + high(lower), w};
  }
  [[nodiscard]] CYCLOTOME_INLINE u64 times(u64 a, Halves const& w) const {
    u64 upper = wide(high(a), high(w.for_high), wide(low(a), high(w.for_low)));
    u64 lower = wide(low(a), low(w.for_low));
    add_product(high(a), low(w.for_high), lower, upper);
    u32 const digit = low(lower) * negated_inverse_;
    upper = wide(digit, high(modulus_), upper);
    add_product(digit, low(modulus_), lower, upper);
    return upper + high(lower);
  }
  [[nodiscard]] CYCLOTOME_INLINE u64 times_one(u64 a) const { return lowered(a, 2 * modulus_); }
  /// Gives less than 2^63.
  [[nodiscard]] CYCLOTOME_INLINE u64 eased(u64 a) const {
    return static_cast<i64>(a) < 0 ? a + easing_ : a;
  }
  CYCLOTOME_INLINE void butterfly(u64& a, u64& b, u64 product) const {
    b = a + thrice_ - product;
    a += product;
  }
  /// Barrett's quotient, from the top half alone, is at most one short.
  [[nodiscard]] CYCLOTOME_INLINE u64 reduced(u64 a) const {
    u32 const quotient = high(wide(high(a), reciprocal_)) >> shift_;
    u64 const partial = wide(quotient, low(negated_), a);
    return lowered(joined(low(partial), high(partial) + quotient * high(negated_)), modulus_);
  }

 private:
  static CYCLOTOME_INLINE u32 low(u64 a) { return static_cast<u32>(a); }
  static CYCLOTOME_INLINE u32 high(u64 a) { return static_cast<u32>(a >> 32); }
  static CYCLOTOME_INLINE u64 joined(u32 bottom, u32 top) { return u64{top} << 32 | bottom; }

  /// a * b + c. Left to itself, nvcc takes the halves for numbers of 64 bits.
  static CYCLOTOME_INLINE u64 wide(u32 a, u32 b, u64 c = 0) {
    u32 bottom = low(c);
    u32 top = high(c);
    field::CarryChain<u32>().multiply_add(a, b, bottom, top);
    return joined(bottom, top);
  }

  /// Adds a * b to lower + upper * 2^32.
  static CYCLOTOME_INLINE void add_product(u32 a, u32 b, u64& lower, u64& upper) {
    u32 bottom = low(lower);
    u32 middle = high(lower);
    field::CarryChain<u32> chain;
    chain.multiply_add(a, b, bottom, middle);
    upper = joined(low(upper), chain.add(high(upper), 0));
    lower = joined(bottom, middle);
  }

  u64 modulus_;
  u64 negated_;
  u64 thrice_;
  u64 easing_;  ///< minus the last multiple of m below 2^63
  u32 negated_inverse_;
  int shift_;
  u32 reciprocal_;  ///< 2^(64 + shift) / m
};

/// Harvey's butterfly: below 2^62, values may lie anywhere below 4m, with one correction of three.
struct Ring62 : LaneField64, RingDefaults {
  explicit Ring62(LaneField64 const& field) : LaneField64(field) {}

  [[nodiscard]] CYCLOTOME_INLINE u64 times(u64 a, u64 w) const { return times_loosely(a, w); }
  [[nodiscard]] CYCLOTOME_INLINE u64 times_one(u64 a) const { return lowered(a, 2 * modulus()); }
  CYCLOTOME_INLINE void butterfly(u64& a, u64& b, u64 product) const {
    u64 const first = lowered(a, 2 * modulus());
    a = first + product;
    b = first + 2 * modulus() - product;
  }
  [[nodiscard]] CYCLOTOME_INLINE u64 reduced(u64 a) const {
    return lowered(lowered(a, 2 * modulus()), modulus());
  }
};

/// m = 2^64 - 2^32 + 1. Values are any 64 bits, and a carry is worth 2^32 - 1.
/// `Word` is a parameter so that a CPU can test a GPU's.
template <class Word = field::NativeWord>
struct GoldilocksRing : RingDefaults {
  using Element = u64;

  CYCLOTOME_INLINE void butterfly(u64& a, u64& b, u64 product) const {
    b = minus(a, product);
    a = plus(a, product);
  }
  static CYCLOTOME_INLINE u64 reduced(u64 a) { return a < kGoldilocks ? a : a - kGoldilocks; }
  static CYCLOTOME_INLINE u64 times_one(u64 a) { return reduced(a); }

  /// Montgomery's reduction without products, since 1 / m is 2^32 + 1 modulo 2^64.
  static CYCLOTOME_INLINE u64 times(u64 a, u64 w) {
    if constexpr (field::kHasWideVectors && sizeof(Word) == 8) {
      auto const product = field::product_of_halves(a, w);
      auto const& [low, high] = product.word;
      u64 const multiplier = low + (low << 32);
      return minus(high, multiplier - (multiplier >> 32) - (multiplier < low ? 1 : 0));
    }
    u128 const product = u128{a} * w;
    auto const low = static_cast<u32>(product);
    // The multiplier is (sum, low), and its product with m has this for its high half.
    field::CarryChain<u32> chain;
    u32 const sum = chain.add(low, static_cast<u32>(product >> 32));
    u32 const excess = chain.add(sum, 0);
    return minus(static_cast<u64>(product >> 64), (u64{sum} << 32 | low) - excess);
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

  /// Needs b <= m. A GPU adds the carry's worth in its multiplier, which has time to spare.
  [[nodiscard]] CYCLOTOME_INLINE u64 plus(u64 a, u64 b) const {
    if constexpr (sizeof(Word) == 8) {
      return minus(a, kGoldilocks - b);
    } else {
      field::CarryChain<u32> chain;
      Pair sum = split(a);
      sum.word[0] = chain.add(sum.word[0], split(b).word[0]);
      sum.word[1] = chain.add(sum.word[1], split(b).word[1]);
      u32 const carry = chain.add(0, 0);
      field::CarryChain<u32>().multiply_add(carry, carry_worth_, sum.word[0], sum.word[1]);
      return std::bit_cast<u64>(sum);
    }
  }

  /// Were it a constant, the compiler would shift and subtract.
  u32 carry_worth_ = ~u32{0};
};

}  // namespace cyclotome::ntt
