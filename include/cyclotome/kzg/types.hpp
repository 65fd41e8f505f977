// KZG's values as Ethereum encodes them, and its shapes. None of this needs Kokkos.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "cyclotome/ntt/domain.hpp"

namespace cyclotome::kzg {

using Scalar = std::array<std::uint8_t, 32>;  ///< big-endian, below r
using Point = std::array<std::uint8_t, 48>;   ///< of G1, compressed
using G2Point = std::array<std::uint8_t, 96>;
using Hash = std::array<std::uint8_t, 32>;

inline constexpr int kBlobScalars = 4096;
inline constexpr int kCellScalars = 64;
inline constexpr int kCells = 128;

struct Fk20Shape {
  int coefficients;
  int cell_size;
  u64 generator;  ///< of the roots of unity

  [[nodiscard]] constexpr int proofs() const { return 2 * coefficients / cell_size; }
};

/// Its proofs go in bit-reversed order.
inline constexpr Fk20Shape kEip7594Shape{kBlobScalars, kCellScalars, 7};
/// Its proofs go in natural order.
inline constexpr Fk20Shape kFk20CudaShape{4096, 16, 5};

using ntt::Order;

/// With s the secret and G and H the generators: s^j * G, their inverse transform, and s^j * H.
/// Either list of G1 may be empty. In place of all three, the secret may be given, for tests only.
struct SetupPoints {
  std::vector<Point> monomial;
  std::vector<Point> lagrange;
  std::vector<G2Point> g2;
  std::optional<Scalar> insecure_secret;
};

/// The position of the first that is not below r, if any.
std::optional<std::size_t> first_bad_scalar(std::span<Scalar const> scalars);

Hash versioned_hash(Point const& commitment);

}  // namespace cyclotome::kzg
