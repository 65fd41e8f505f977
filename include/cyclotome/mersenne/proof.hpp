// Pietrzak's proof that 3 squared p times gives a residue, as GIMPS uses it (version 2, with 64-bit
// challenges), and GIMPS's certification of such proofs.
#pragma once

#include <string_view>
#include <vector>

#include "cyclotome/mersenne/context.hpp"

namespace cyclotome::mersenne {

inline constexpr int kMaxProofPower = 15;

/// ceil(p / 8)
constexpr std::size_t residue_size(u32 exponent) { return (std::size_t{exponent} + 7) / 8; }
/// A residue as files and hashes have it: `residue_size` bytes, the least significant first.
std::string to_bytes(mpz_class const& residue, u32 exponent);
mpz_class from_bytes(std::string_view bytes);

/// The highest power up to `wanted` whose residues are distinct, which is 0 for p = 2.
int possible_proof_power(u32 exponent, int wanted);
/// GIMPS's usual power, at which building and verifying cost about the same.
int default_proof_power(u32 exponent);
/// The 2^power iterations whose residues a proof needs, ascending; none for power 0. Those of a
/// lower power are among them.
std::vector<u64> proof_points(u32 exponent, int power);
/// About how many squarings it costs to build a proof, and to verify one.
double proof_building_cost(int power);
double proof_verifying_cost(u32 exponent, int power);

struct Proof {
  u32 exponent;
  Residue last;  ///< 3^(2^p), which is 9 for a probable prime
  std::vector<Residue> middles;

  [[nodiscard]] int power() const { return static_cast<int>(middles.size()); }
};

/// The residue of an iteration, or nothing if it is lost. Another thread calls this.
using ResidueSource = std::function<std::optional<mpz_class>(u64)>;

/// Builds a proof, without verifying it. A lost residue lowers its power, perhaps to 0.
Proof build_proof(u32 exponent, int power, Transform transform, ResidueSource const& source,
                  Context const& context = {});
/// Builds a proof and verifies it, lowering its power until it holds or is 0.
Proof prove(u32 exponent, int power, Transform transform, ResidueSource const& source,
            Context const& context = {});
bool verify(Proof const& proof, Transform transform, Context const& context = {});

struct Certificate : Account {
  /// SHA3-256 of the last residue, in hex, with its bytes reversed as GIMPS has them.
  std::string hash;
};

/// Squares `start`, which must lie strictly between 0 and 2^p - 1, under Gerbicz's check.
Certificate certify(u32 exponent, mpz_class const& start, u64 squarings, Transform transform,
                    Context const& context = {});

}  // namespace cyclotome::mersenne
