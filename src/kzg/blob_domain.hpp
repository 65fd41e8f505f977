// EIP-7594's arithmetic on scalars alone. A blob is a polynomial's values at the 4096th roots of
// unity, and its cells are those at the 8192nd, both in bit-reversed order.
#pragma once

#include "cyclotome/kzg/prover.hpp"
#include "cyclotome/ntt/plan.hpp"
#include "kzg/rows.hpp"

namespace cyclotome::kzg {

class BlobDomain {
 public:
  explicit BlobDomain(Space const& space);

  [[nodiscard]] Array<Fr> coefficients(Array<Fr> const& blobs) const;
  [[nodiscard]] Array<Fr> cells(Array<Fr> const& blobs, Array<Fr> const& coefficients) const;
  [[nodiscard]] Recovered recover(std::span<u64 const> indices,
                                  std::span<Scalar const> cells) const;

  /// Cell t holds the values at the roots of X^64 - cell_constant(t).
  [[nodiscard]] Fr cell_constant(u64 cell) const {
    return cell_shifts_[cell].power(Fr::Value::of(kCellScalars));
  }
  /// The sum, over all 128 cells, of the polynomial of degree below 64 that takes the cell's
  /// values.
  [[nodiscard]] std::vector<Fr> sum_of_interpolants(std::vector<Fr> const& cells) const;

 private:
  Space space_;
  ntt::Plan<Fr> cell_fft_;
  ntt::Plan<Fr> blob_fft_;
  ntt::Plan<Fr> odd_fft_;  ///< at the odd powers of the 8192nd root
  ntt::Plan<Fr> extended_fft_;
  ntt::Plan<Fr> coset_fft_;  ///< at the generator times the 8192nd roots
  std::vector<Fr> cell_shifts_;
};

}  // namespace cyclotome::kzg
