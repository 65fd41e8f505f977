// A long run of squarings that checks itself: the body of PRP, Lucas-Lehmer, P-1's first stage,
// certification and a proof's verification.
#pragma once

#include <vector>

#include "mersenne/session.hpp"

namespace cyclotome::mersenne {

struct Chain {
  mpz_class start;  ///< not 0
  u64 length;
  /// Its `length` bits, from the top, say which squares are tripled. The chain's end is then
  /// start^(2^length) * 3^triplings.
  mpz_class triplings = 0;

  /// Makes each step x^2 - 2, on a residue that starts rotated by so many bits. It must stop short
  /// of iteration p - 2.
  std::optional<u32> lucas_shift{};
  bool skips_jacobi = false;

  /// Ascending iterations whose residues `keep` hears, once more after any roll-back.
  std::vector<u64> stops{};
  std::function<void(u64, Residue const&)> keep{};
};

/// Gives the chain's end. It uses registers 0 to 2, operand 0, and the state's names that start
/// with "chain.", which stay until the caller forgets them. Throws if a check fails three times
/// running.
mpz_class follow(Session& session, Chain const& chain);

}  // namespace cyclotome::mersenne
