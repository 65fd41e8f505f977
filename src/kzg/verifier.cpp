#include "kzg/verifier.hpp"

#include <openssl/sha.h>

#include <algorithm>
#include <map>
#include <stdexcept>

namespace cyclotome::kzg {
namespace {

using curve::G2;

class Transcript {
 public:
  explicit Transcript(std::string_view domain) : bytes_(domain.begin(), domain.end()) {}

  void add_number(u64 number) {
    for (int shift = 56; shift >= 0; shift -= 8)
      bytes_.push_back(static_cast<std::uint8_t>(number >> shift));
  }
  void add(Point const& point) { bytes_.insert(bytes_.end(), point.begin(), point.end()); }
  void add(std::span<Scalar const> scalars) {
    for (Scalar const& scalar : scalars) bytes_.insert(bytes_.end(), scalar.begin(), scalar.end());
  }

  /// The digest, reduced modulo r.
  [[nodiscard]] Fr challenge() const {
    Scalar digest{};
    SHA256(bytes_.data(), bytes_.size(), digest.data());
    Fr reduced;
    curve::from_bytes(digest, reduced);
    return reduced;
  }

 private:
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

Fr blob_challenge(std::span<Scalar const> blob, Point const& commitment) {
  Transcript transcript("FSBLOBVERIFY_V1_");
  transcript.add_number(0);
  transcript.add_number(kBlobScalars);
  transcript.add(blob);
  transcript.add(commitment);
  return transcript.challenge();
}

// Each proof q satisfies f - interpolant + constant * q = X^64 * q. The sum of these under powers
// of a challenge is checked at the secret.
bool verify_cells(Space const& space, Setup const& setup, BlobDomain const& domain,
                  CellClaims const& claims) {
  std::size_t const count = claims.indices.size();
  if (claims.commitments.size() != count || claims.proofs.size() != count ||
      claims.cells.size() != count * kCellScalars) {
    throw std::invalid_argument(
        "there must be one commitment, index, cell and proof for each entry");
  }
  if (count == 0) return true;
  if (*std::ranges::max_element(claims.indices) >= kCells)
    throw std::invalid_argument("a cell index is above 127");
  if (!setup.cell_power_g2) throw std::invalid_argument("the setup has too few G2 points");

  std::vector<Point> distinct;
  std::map<Point, std::size_t> position;
  for (Point const& commitment : claims.commitments) {
    if (position.emplace(commitment, distinct.size()).second) distinct.push_back(commitment);
  }
  Transcript transcript("RCKZGCBATCH__V1_");
  for (u64 const number : {u64{kBlobScalars}, u64{kCellScalars}, distinct.size(), count})
    transcript.add_number(number);
  for (Point const& commitment : distinct) transcript.add(commitment);
  for (std::size_t i = 0; i < count; ++i) {
    transcript.add_number(position[claims.commitments[i]]);
    transcript.add_number(claims.indices[i]);
    transcript.add(std::span(claims.cells).subspan(i * kCellScalars, kCellScalars));
    transcript.add(claims.proofs[i]);
  }

  std::vector<Fr> const values = device::download(space, decode(space, claims.cells));
  std::vector<Fr> const weights = powers(transcript.challenge(), count);
  std::vector<Fr> commitment_weights(distinct.size());
  std::vector<Fr> shifted_weights(count);
  std::vector<Fr> negated_cells(kCells * kCellScalars);
  for (std::size_t i = 0; i < count; ++i) {
    Fr& commitment_weight = commitment_weights[position[claims.commitments[i]]];
    commitment_weight = commitment_weight + weights[i];
    shifted_weights[i] = weights[i] * domain.cell_constant(claims.indices[i]);
    for (int j = 0; j < kCellScalars; ++j) {
      Fr& sum = negated_cells[claims.indices[i] * kCellScalars + j];
      sum = sum - weights[i] * values[i * kCellScalars + j];
    }
  }
  Array<Affine> const proofs = decode(space, claims.proofs, "proof");
  G1 const left =
      sum_of_multiples(space, decode(space, distinct, "commitment"), commitment_weights) +
      sum_of_multiples(space, setup.monomial, domain.sum_of_interpolants(negated_cells)) +
      sum_of_multiples(space, proofs, shifted_weights);
  return pairings_are_equal(left, G2::generator(), sum_of_multiples(space, proofs, weights),
                            *setup.cell_power_g2);
}

}  // namespace cyclotome::kzg
