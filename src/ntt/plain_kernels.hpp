// Kernels whose threads share nothing: the reference transform, the stages of points, and tables.
#pragma once

#include "ntt/powers.hpp"
#include "ntt/schedule.hpp"

namespace cyclotome::ntt {

/// Stockham's pass for one factor of the length, each output by its definition. After it, entry
/// j * stride + r of a row is value j of the transform of coefficients r, r + stride and so on.
template <class Element>
struct ReferencePass {
  Field<Element> field;
  Powers<ScalarOf<Element>> roots;
  Element const* from;
  Element* to;
  u32 length;
  u32 factor;
  u32 stride;

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    auto const entry = static_cast<u32>(thread % length);
    u32 const r = entry % stride;
    Element const* const terms = from + (thread - entry) + u64{entry - r} * factor % length + r;
    Element sum = terms[0];
    for (u64 t = 1; t < factor; ++t)
      sum = field.add(sum, field.times(terms[t * stride], roots(t * (entry - r) % length)));
    to[thread] = sum;
  }
};

/// One stage of the transform in schedule.hpp. A point's butterfly is some 1,600 products, so a
/// trip to memory for each costs nothing.
///
/// Stages go in pairs, after a lone one if their number is odd. Where the second's twiddles would
/// be s and s * i, the first multiplies a block's quarters by 1, s, s^2 and s^3. That leaves the
/// second only products with i, which is cheap for points.
struct PointStage {
  Powers<curve::Fr> roots;
  curve::Fr shift_power;  ///< for the next stage if this is a pair's first
  curve::G1* points;
  i64 rows;
  int length_bits;
  int stage;
  bool is_mirrored;

  static CYCLOTOME_INLINE bool starts_pair(int length_bits, int stage) {
    return (length_bits - stage) % 2 == 0;
  }

  CYCLOTOME_INLINE void operator()(i64 thread) const {
    // Neighbouring threads take the same butterfly of different rows, and then the same block, so
    // that they follow one chain of additions.
    int const bit = length_bits - 1 - stage;
    auto const butterfly = static_cast<u32>(thread / rows);
    u32 const block = butterfly >> bit;
    auto const at = [&](u32 i) -> curve::G1& {
      return points[(thread % rows << length_bits) +
                    (is_mirrored ? device::reversed_bits(i, length_bits) : i)];
    };
    u32 const low = butterfly + (block << bit);
    curve::G1* const pair[2] = {&at(low), &at(low + (1 << bit))};
    curve::Fr factors[2] = {curve::Fr::one(), shift_power};
    if (starts_pair(length_bits, stage)) {
      curve::Fr const s = roots(device::reversed_bits(block, stage) << (bit - 1)) * shift_power;
      if ((low >> (bit - 1) & 1) != 0) factors[0] = s;
      factors[1] = factors[0] * s.squared();
    } else if (stage > 0) {
      factors[1] = roots((block & 1) << (length_bits - 2));
    }
    CYCLOTOME_ROLLED
    for (int i = 0; i < 2; ++i) *pair[i] = Field<curve::G1>::times(*pair[i], factors[i]);
    curve::G1 const difference = *pair[0] - *pair[1];
    *pair[0] = *pair[0] + *pair[1];
    *pair[1] = difference;
  }
};

template <class Element>
struct ScaleByPowers {
  Field<Element> field;
  Powers<ScalarOf<Element>> powers;
  Element* rows;
  u32 length;

  CYCLOTOME_INLINE void operator()(i64 i) const {
    rows[i] = field.times(rows[i], powers(i % length));
  }
};

/// Takes `other` as scalars.
template <class Element>
struct MultiplyPointwise {
  Field<Element> field;
  Element* rows;
  Element const* other;

  CYCLOTOME_INLINE void operator()(i64 i) const { rows[i] = field.times(rows[i], other[i]); }
};

template <class Element>
struct SwapReversed {
  Element* rows;
  int length_bits;

  CYCLOTOME_INLINE void operator()(i64 i) const {
    i64 const partner =
        i >> length_bits << length_bits | device::reversed_bits(static_cast<u32>(i), length_bits);
    if (partner <= i) return;
    Element const held = rows[i];
    rows[i] = rows[partner];
    rows[partner] = held;
  }
};

/// table[e] = factor * powers(exponent(e))
template <class Scalar>
struct FillTable {
  Field<Scalar> field;
  Powers<Scalar> powers;
  Scalar factor;
  BitWeights<kMaxLengthBits> exponent;
  Scalar* table;

  CYCLOTOME_INLINE void operator()(i64 e) const {
    table[e] = field.times(powers(exponent(e)), factor);
  }
};

}  // namespace cyclotome::ntt
