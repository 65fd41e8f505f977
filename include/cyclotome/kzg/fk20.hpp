// Feist and Khovratovich's way to all of a polynomial's cell proofs at once.
//
// With n coefficients and cells of l points there are N = 2n / l proofs. Proof j commits to the
// quotient of the polynomial by X^l - w^j, where w has order N. Every array holds a row for each
// polynomial of a batch, in natural order unless it says otherwise.
#pragma once

#include "cyclotome/curve/circuit.hpp"
#include "cyclotome/curve/fixed_base.hpp"
#include "cyclotome/kzg/types.hpp"
#include "cyclotome/ntt/plan.hpp"

namespace cyclotome::kzg {

using curve::Affine;
using curve::Fr;
using curve::G1;
using device::Array;

/// s^j times the generator, for j < count. With s known, proofs prove nothing: this is for tests.
Array<Affine> insecure_setup(device::Space const& space, Fr const& secret, int count);

class Fk20 {
 public:
  /// `setup` holds s^j times the generator, for at least j < n - l. `table_width` is that of a
  /// FixedBaseTable of 2n points. Throws std::invalid_argument for a shape that cannot be.
  Fk20(device::Space const& space, Fk20Shape const& shape, Array<Affine> const& setup,
       int table_width);

  /// The transformed setup, [l][N].
  [[nodiscard]] Array<G1> xext_fft() const;

  // The stages, each from the one before.
  [[nodiscard]] Array<Fr> toeplitz_coefficients(Array<Fr> const& polynomials) const;   ///< [l][N]
  [[nodiscard]] Array<Fr> toeplitz_coefficients_fft(Array<Fr> const& toeplitz) const;  ///< [l][N]
  [[nodiscard]] Array<G1> hext_fft(Array<Fr> const& toeplitz_fft) const;               ///< [N]
  [[nodiscard]] Array<G1> h(Array<G1> const& hext_fft) const;                          ///< [N]
  [[nodiscard]] Array<G1> h_fft(Array<G1> const& h) const;                             ///< [N]

  /// All the stages at once, without their copies and reorderings, and dividing scalars in
  /// place of points. Up to N = 512 the last two are one, with fewer products.
  [[nodiscard]] Array<G1> prove(Array<Fr> const& polynomials, Order order) const;

 private:
  [[nodiscard]] Array<Affine> transform_setup(Array<Affine> const& setup) const;
  [[nodiscard]] Array<Fr> scaled_toeplitz(Array<Fr> const& polynomials, Fr const& scale) const;
  [[nodiscard]] Array<G1> bit_reversed_hext_fft(Array<Fr> const& bit_reversed_toeplitz_fft) const;
  void clear_upper_halves(Array<G1> const& rows) const;

  device::Space space_;
  Fk20Shape shape_;
  ntt::Plan<Fr> scalar_fft_;
  ntt::Plan<G1> point_fft_;
  Array<Affine> bit_reversed_xext_fft_;
  curve::FixedBaseTable table_;
  std::optional<curve::CircuitPlan> truncation_;
};

}  // namespace cyclotome::kzg
