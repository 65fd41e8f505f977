#pragma once

#include <gmpxx.h>

#include "cyclotome/kzg/types.hpp"

namespace cyclotome::workloads::kzg_job {

/// Needs 0 <= value < 2^256.
inline kzg::Scalar to_scalar(mpz_class const& value) {
  kzg::Scalar scalar{};
  mpz_export(scalar.data() + scalar.size() - (mpz_sizeinbase(value.get_mpz_t(), 2) + 7) / 8,
             nullptr, 1, 1, 0, 0, value.get_mpz_t());
  return scalar;
}

}  // namespace cyclotome::workloads::kzg_job
