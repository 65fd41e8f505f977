// GIMPS's PRP proof file, version 2.
#pragma once

#include <filesystem>

#include "cyclotome/mersenne/proof.hpp"

namespace cyclotome::gimps {

struct ProofFile {
  mersenne::Proof proof;
  std::vector<mpz_class> known_factors;
};

/// As in 9941-3.proof.
std::string proof_name(u32 exponent, int power);

void write_proof(ProofFile const& file, std::filesystem::path const& path);
/// Throws, with the cause, for a file that is malformed or names a false factor.
ProofFile read_proof(std::filesystem::path const& path);

/// In lower-case hex.
std::string md5_of(std::filesystem::path const& path);

}  // namespace cyclotome::gimps
