// A trusted setup, decoded and checked.
#pragma once

#include "cyclotome/curve/pairing.hpp"
#include "kzg/rows.hpp"

namespace cyclotome::kzg {

struct Setup {
  /// Throws std::invalid_argument unless it has `coefficients` points and, if not `trusted`, all
  /// are successive powers of one secret.
  Setup(Space const& space, SetupPoints const& points, int coefficients, bool trusted);

  Array<Affine> monomial;                  ///< the first `coefficients`
  std::optional<curve::G2> cell_power_g2;  ///< s^64 * H, if the setup has it
};

}  // namespace cyclotome::kzg
