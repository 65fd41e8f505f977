#include "kzg/setup.hpp"

#include <bit>
#include <stdexcept>

#include "cyclotome/field/gmp.hpp"
#include "cyclotome/kzg/fk20.hpp"

namespace cyclotome::kzg {
namespace {

using curve::G2;

void require(bool holds, std::string const& otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

G2 decoded(std::vector<G2Point> const& points, std::size_t index) {
  std::optional<G2> const point = G2::decompress(points[index]);
  require(point.has_value(), "G2 point " + std::to_string(index) + " is not in G2");
  return *point;
}

template <class Element>
ntt::Plan<Element> lagrange_fft(Space const& space, std::size_t count) {
  require(std::has_single_bit(count), "the number of Lagrange points is not a power of two");
  return {space, roots_of_unity(count)};
}

Array<Affine> monomial_from_lagrange(Space const& space, Array<Affine> const& lagrange) {
  Array<G1> const points = curve::to_jacobian(space, lagrange);
  lagrange_fft<G1>(space, points.size()).forward(points);
  return curve::normalized(space, points);
}

/// Of as many points as there are weights, from `first` on.
G1 combined(Space const& space, Array<Affine> const& points, std::size_t first,
            std::vector<u64> const& weights) {
  return G1::of(
      device::download(
          space, combine(space, Array<Affine>(points.data() + first, weights.size()), weights))
          .front());
}

/// Each relation is checked for all points at once, on a random combination.
void check_powers(Space const& space, Array<Affine> const& monomial,
                  std::vector<G2Point> const& g2) {
  require(device::download(space, monomial, 1).front() == Affine::generator(),
          "the first monomial point is not the generator; are the two G1 sections swapped?");
  require(decoded(g2, 0) == G2::generator(), "the first G2 point is not the generator");
  if (monomial.size() > 1) {
    std::vector<u64> const weights = random_weights(monomial.size() - 1);
    require(pairings_are_equal(combined(space, monomial, 1, weights), G2::generator(),
                               combined(space, monomial, 0, weights), decoded(g2, 1)),
            "the G1 points are not successive powers of the G2 points' secret; one has been "
            "altered or moved");
  }
  std::vector<u64> const weights = random_weights(std::min(g2.size(), monomial.size()));
  G2 sum{};
  for (std::size_t j = 0; j < weights.size(); ++j) sum = sum + decoded(g2, j) * weights[j];
  require(pairings_are_equal(combined(space, monomial, 0, weights), G2::generator(),
                             G1::of(Affine::generator()), sum),
          "the G2 points are not successive powers of the secret; one has been altered or moved");
}

void check_lagrange(Space const& space, Array<Affine> const& monomial,
                    Array<Affine> const& lagrange) {
  require(monomial.size() == lagrange.size(), "the two G1 sections differ in length");
  std::vector<u64> const weights = random_weights(lagrange.size());
  std::vector<Fr> values(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) values[i] = Fr::of(weights[i]);
  Array<Fr> const coefficients = on_device(space, values);
  lagrange_fft<Fr>(space, values.size()).inverse(coefficients);
  require(combined(space, lagrange, 0, weights) ==
              sum_of_multiples(space, monomial, device::download(space, coefficients)),
          "the Lagrange points do not belong to the monomial ones; one has been altered or moved");
}

}  // namespace

Setup::Setup(Space const& space, SetupPoints const& points, int coefficients, bool trusted) {
  if (points.insecure_secret) {
    Fr secret;
    require(curve::from_bytes(*points.insecure_secret, secret) && !secret.is_zero(),
            "the secret must be from 1 to r - 1");
    monomial = insecure_setup(space, secret, coefficients);
    cell_power_g2 =
        G2::generator() * field::to_mpz(secret.power(Fr::Value::of(kCellScalars)).plain());
    return;
  }
  require(std::cmp_greater_equal(std::max(points.monomial.size(), points.lagrange.size()),
                                 coefficients) &&
              points.g2.size() >= 2,
          "the setup has too few points");
  Array<Affine> const all =
      points.monomial.empty()
          ? monomial_from_lagrange(space, decode(space, points.lagrange, "Lagrange"))
          : decode(space, points.monomial, "monomial");
  if (!trusted) {
    check_powers(space, all, points.g2);
    if (!points.monomial.empty() && !points.lagrange.empty())
      check_lagrange(space, all, decode(space, points.lagrange, "Lagrange"));
  }
  monomial = on_device(space, device::download(space, all, coefficients));
  if (points.g2.size() > kCellScalars) cell_power_g2 = decoded(points.g2, kCellScalars);
}

}  // namespace cyclotome::kzg
