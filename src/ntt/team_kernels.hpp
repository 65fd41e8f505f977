// The kernels that move tiles through scratch, for u32, u64, u128 and Fr.
#pragma once

#include "cyclotome/device/memory.hpp"
#include "ntt/fields.hpp"
#include "ntt/schedule.hpp"

namespace cyclotome::ntt {

template <class Element>
struct PassData {
  Element const* from;
  /// If not null, multiplies `from` on the way in, as scalars.
  Element const* other;
  Element* to;
  i64 size;
  Element const* twiddles;
  /// The first `spread_count` twiddles again, from `TeamKernels::spread`.
  std::byte const* spread;
  u32 spread_count;
  /// Whether the steps' `ones` hold, and `other` is null.
  bool skips_ones;
  /// Values between passes are not fully reduced.
  bool is_last;
  /// If not null, the value for address i is multiplied by factors[i & factor_mask].
  Element const* factors;
  u32 factor_mask;
};

/// One twiddle in this many is spread: those of all but the last stages, which have the most.
inline constexpr u32 kTwiddlesPerSpread = 16;

/// Rows of 2^this or more can be reversed by tiles.
inline constexpr int kReversalTileBits = 8;

template <class Element>
struct TeamKernels {
  static void run(device::Space const& space, Field<Element> const& field, Pass const& pass,
                  PassData<Element> const& data);
  /// The first `count` twiddles in a larger form that takes fewer products, if there is one.
  static device::Array<std::byte> spread(device::Space const& space, Element const* twiddles,
                                         u32 count);
  static void bit_reverse(device::Space const& space, Element* rows, i64 size, int length_bits);
};

}  // namespace cyclotome::ntt
