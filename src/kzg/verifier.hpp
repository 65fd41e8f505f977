// The pairing check of cells, and the hashes that make challenges.
#pragma once

#include "kzg/blob_domain.hpp"
#include "kzg/setup.hpp"

namespace cyclotome::kzg {

/// Where EIP-4844 opens a blob.
Fr blob_challenge(std::span<Scalar const> blob, Point const& commitment);

bool verify_cells(Space const& space, Setup const& setup, BlobDomain const& domain,
                  CellClaims const& claims);

}  // namespace cyclotome::kzg
