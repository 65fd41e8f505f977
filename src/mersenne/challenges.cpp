#include "mersenne/challenges.hpp"

#include <openssl/evp.h>

#include <stdexcept>

namespace cyclotome::mersenne {

std::string to_bytes(mpz_class const& residue, u32 exponent) {
  if (mpz_sizeinbase(residue.get_mpz_t(), 256) > residue_size(exponent))
    throw std::invalid_argument("a residue is wider than its modulus");
  // Whole limbs are copied ten times faster than single bytes.
  std::string bytes(residue_size(exponent) + sizeof(u64), '\0');
  mpz_export(bytes.data(), nullptr, -1, sizeof(u64), -1, 0, residue.get_mpz_t());
  bytes.resize(residue_size(exponent));
  return bytes;
}

mpz_class from_bytes(std::string_view bytes) {
  std::string limbs(bytes);
  limbs.append(sizeof(u64), '\0');
  mpz_class residue;
  mpz_import(residue.get_mpz_t(), limbs.size() / sizeof(u64), -1, sizeof(u64), -1, 0, limbs.data());
  return residue;
}

Digest sha3(std::span<unsigned char const> prefix, mpz_class const& residue, u32 exponent) {
  std::string const bytes = std::string(prefix.begin(), prefix.end()) + to_bytes(residue, exponent);
  Digest digest{};
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha3_256(), nullptr) != 1)
    throw std::runtime_error("OpenSSL has no SHA3-256");
  return digest;
}

u64 Challenges::next(mpz_class const& middle) {
  digest_ = sha3(digest_, middle, exponent_);
  u64 challenge = 0;
  for (int i = 7; i >= 0; --i) challenge = challenge << 8 | digest_[i];
  return challenge;
}

JointPower::JointPower(Session& session, std::string const& prefix, Session::Live outer)
    : session_(session),
      bits_done_(static_cast<int>(session.integer(prefix + "bits"))),
      live_([this, prefix, outer = std::move(outer)](State& state) {
        outer(state);
        state.integers[prefix + "bits"] = bits_done_;
        state.residues[prefix + "power"] = session_.squarer().fetch(kResult);
      }) {
  session.squarer().load(kOne, 1);
  if (bits_done_ > 0) session.squarer().load(kResult, session.residue(prefix + "power"));
}

void JointPower::run(std::span<Term const> terms, double fraction) {
  Squarer& squarer = session_.squarer();
  if (bits_done_ == 0) squarer.copy(kResult, kOne);
  while (bits_done_ < 64) {
    u64 products = 0;
    if (bits_done_++ > 0) {
      squarer.square(kResult);
      ++products;
    }
    for (Term const& term : terms) {
      if ((term.power >> (64 - bits_done_) & 1) == 0) continue;
      squarer.multiply(kResult, term.base);
      ++products;
    }
    if (session_.pause_due(products)) session_.pause(fraction, live_);
  }
  bits_done_ = 0;
}

}  // namespace cyclotome::mersenne
