// What a proof's builder and its verifier share: the hash chain, and powers by its challenges.
#pragma once

#include <array>
#include <span>

#include "cyclotome/mersenne/proof.hpp"
#include "mersenne/session.hpp"

namespace cyclotome::mersenne {

using Digest = std::array<unsigned char, 32>;

Digest sha3(std::span<unsigned char const> prefix, mpz_class const& residue, u32 exponent);

class Challenges {
 public:
  Challenges(mpz_class const& last, u32 exponent)
      : exponent_(exponent), digest_(sha3({}, last, exponent)) {}

  /// The challenge that follows this middle.
  u64 next(mpz_class const& middle);

 private:
  u32 exponent_;
  Digest digest_;
};

/// Raises several operands to 64-bit powers and multiplies them, on one chain of squarings
/// (Straus). It uses registers 0 and 1, and the state's names that start with `prefix`.
class JointPower {
 public:
  static constexpr Register kResult = 0;
  static constexpr Register kOne = 1;
  static constexpr Register kFirstFree = 2;

  struct Term {
    Operand base;
    u64 power;
  };

  /// `outer` captures whatever else the caller needs to come back to the same call of `run`.
  JointPower(Session& session, std::string const& prefix, Session::Live outer);

  void run(std::span<Term const> terms, double fraction);

 private:
  Session& session_;
  int bits_done_;
  Session::Live live_;
};

}  // namespace cyclotome::mersenne
