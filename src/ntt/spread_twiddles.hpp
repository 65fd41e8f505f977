// A table of Fr's twiddles in their spread form.
#pragma once

#include <array>

#include "cyclotome/device/for_each.hpp"
#include "cyclotome/device/memory.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "ntt/fr_ring.hpp"

namespace cyclotome::ntt {

/// Twiddles lie in groups of eight, interleaved in pieces of 16 bytes, so that lanes with
/// neighbouring twiddles read neighbouring pieces.
class SpreadTwiddles {
 public:
  static constexpr int kParts = 4;
  using Twiddle = FrRing::Spread<kParts>;

  /// The memory of a table of the first `count` twiddles.
  static device::Array<std::byte> make(device::Space const& space, curve::Fr const* twiddles,
                                       u32 count) {
    auto memory = device::uninitialized<std::byte>("cyclotome::ntt::spread_twiddles",
                                                   std::max(count, kGroup) * sizeof(Twiddle));
    Fill fill{twiddles, {}, reinterpret_cast<Piece*>(memory.data())};
    for (int part = 0; part < kParts; ++part) {
      fill.scales.factor[part] =
          Field<curve::Fr>::scalar(field::power_modulo(2, Twiddle::exponent(part), bls12_381_r()));
    }
    device::for_each("cyclotome::ntt::spread_twiddles", space, count, fill);
    return memory;
  }

  static CYCLOTOME_INLINE Twiddle read(std::byte const* memory, u32 i) {
    Piece const* const first = reinterpret_cast<Piece const*>(memory) + first_piece(i);
    std::array<Piece, kPieces> pieces;
    CYCLOTOME_UNROLL
    for (int j = 0; j < kPieces; ++j) pieces[j] = first[j * kGroup];
    return std::bit_cast<Twiddle>(pieces);
  }

  struct alignas(16) Piece {
    u32 word[4];
  };

  struct Fill {
    curve::Fr const* twiddles;
    Twiddle scales;
    Piece* table;

    CYCLOTOME_INLINE void operator()(i64 i) const {
      Twiddle spread = scales;
      for (curve::Fr& factor : spread.factor) factor = factor * twiddles[i];
      auto const pieces = std::bit_cast<std::array<Piece, kPieces>>(spread);
      for (int j = 0; j < kPieces; ++j) table[first_piece(i) + j * kGroup] = pieces[j];
    }
  };

 private:
  static constexpr u32 kGroup = 8;
  static constexpr int kPieces = sizeof(Twiddle) / sizeof(Piece);

  static CYCLOTOME_INLINE u32 first_piece(u32 i) {
    return i / kGroup * kGroup * kPieces + i % kGroup;
  }
};

}  // namespace cyclotome::ntt
