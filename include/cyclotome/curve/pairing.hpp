// G2 and the optimal ate pairing, on the host. Only verification needs them, once for each batch.
#pragma once

#include <gmpxx.h>

#include <array>
#include <optional>

#include "cyclotome/curve/g1.hpp"

namespace cyclotome::curve {

/// re + im * i, with i^2 = -1.
struct Fp2 {
  Fp re;
  Fp im;
  bool operator==(Fp2 const&) const = default;
};

/// An affine point of y^2 = x^3 + 4(1 + i). Infinity is (0, 0).
struct G2 {
  Fp2 x;
  Fp2 y;
  bool operator==(G2 const&) const = default;

  static G2 generator();
  /// Nothing, unless the bytes encode a point of order r.
  static std::optional<G2> decompress(std::array<std::uint8_t, 96> const& bytes);
};

G2 operator+(G2 const& a, G2 const& b);
G2 operator*(G2 const& point, mpz_class const& factor);

/// Whether e(a, p) = e(b, q), for p and q of order r.
bool pairings_are_equal(G1 const& a, G2 const& p, G1 const& b, G2 const& q);

}  // namespace cyclotome::curve
