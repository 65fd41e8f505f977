// The pairing checks, and the hashes that make their challenges.
#pragma once

#include "kzg/blob_domain.hpp"
#include "kzg/setup.hpp"

namespace cyclotome::kzg {

/// Where EIP-4844 opens a blob.
Fr blob_challenge(std::span<Scalar const> blob, Point const& commitment);

bool verify_cells(Space const& space, Setup const& setup, BlobDomain const& domain,
                  CellClaims const& claims);

/// That each polynomial takes its value at its point, given the sum of their commitments under
/// the same weights.
bool verify_openings(Space const& space, Setup const& setup, G1 const& combined_commitment,
                     std::vector<u64> const& weights, std::vector<Fr> const& points,
                     Array<Fr> const& values, Array<Affine> const& proofs);

}  // namespace cyclotome::kzg
