// The kernels that move tiles through scratch, for u32, u64, u128 and Fr.
#pragma once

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
  /// If not null, the value for address i is multiplied by factors[i & factor_mask].
  Element const* factors;
  u32 factor_mask;
};

/// Rows of 2^this or more can be reversed by tiles.
inline constexpr int kReversalTileBits = 8;

template <class Element>
struct TeamKernels {
  static void run(device::Space const& space, Field<Element> const& field, Pass const& pass,
                  PassData<Element> const& data);
  static void bit_reverse(device::Space const& space, Element* rows, i64 size, int length_bits);
};

}  // namespace cyclotome::ntt
