// Cooley and Tukey's butterfly, (a, b) to (a + w * b, a - w * b), reducing as little as each
// modulus allows. `reduced` and `times` bring whatever it gives below the modulus.
#pragma once

#include "cyclotome/ntt/domain.hpp"
#include "ntt/fields.hpp"

namespace cyclotome::ntt {

/// For any field, and for points.
template <class Value>
struct StrictRing : Field<Value> {
  CYCLOTOME_INLINE void butterfly(Value& a, Value& b, ScalarOf<Value> const& w) const {
    Value const product = this->times(b, w);
    b = this->subtract(a, product);
    a = this->add(a, product);
  }
  static CYCLOTOME_INLINE Value reduced(Value const& a) { return a; }
};

/// Below 2^31, of x and x - m the right one is the smaller without sign.
struct Ring31 : Field<u32> {
  CYCLOTOME_INLINE void butterfly(u32& a, u32& b, u32 w) const {
    auto const raised = [&](u32 x) { return device::smaller(x, x + modulus()); };
    u32 const product = raised(times_lazily(b, w));
    b = raised(a - product);
    a = device::smaller(a + product, a + product - modulus());
  }
  static CYCLOTOME_INLINE u32 reduced(u32 a) { return a; }
};

/// Harvey's butterfly: below 2^62, values may lie anywhere below 4m, with one correction of three.
struct Ring62 : Field<u64> {
  CYCLOTOME_INLINE void butterfly(u64& a, u64& b, u64 w) const {
    u64 const product = times_lazily(b, w);
    u64 const middle = lowered(a, 2 * modulus()) + modulus();  // from m up to 3m
    a = middle + product;
    b = middle - product;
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
struct GoldilocksRing {
  using Element = u64;

  static CYCLOTOME_INLINE void butterfly(u64& a, u64& b, u64 w) {
    u64 const product = times(b, w);
    b = minus(a, product);
    a = minus(a, kGoldilocks - product);
  }
  static CYCLOTOME_INLINE u64 reduced(u64 a) { return minus(a, kGoldilocks); }

  /// Montgomery's reduction by shifts: 1 / m is 2^32 + 1 modulo 2^64.
  static CYCLOTOME_INLINE u64 times(u64 a, u64 w) {
    u128 const product = full_product(Pair::of(a), Pair::of(w)).low_128_bits();
    auto const low = static_cast<u64>(product);
    u64 const multiplier = low + (low << 32);
    u64 const multiple = multiplier - (multiplier >> 32) - static_cast<u64>(multiplier < low);
    return minus(static_cast<u64>(product >> 64), multiple);
  }

 private:
  using Pair = field::Limbs<field::NativeWord, 64 / field::kWordBits<field::NativeWord>>;

  /// Needs b <= m. Adding m after a borrow is taking 2^32 - 1 away, which cannot borrow again.
  static CYCLOTOME_INLINE u64 minus(u64 a, u64 b) {
    Pair difference = Pair::of(a);
    auto const borrowed = static_cast<u32>(subtract_from(difference, Pair::of(b)));
    return static_cast<u64>(difference.low_128_bits()) - borrowed;
  }
};

}  // namespace cyclotome::ntt
