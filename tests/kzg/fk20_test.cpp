#include "cyclotome/kzg/fk20.hpp"

#include "curve/oracle.hpp"

namespace cyclotome::kzg {
namespace {

using test::kR;
using test::Lines;
using test::lines;
using test::parsed;
using test::published;

/// FK20-CUDA's public test secret.
mpz_class const kSecret("1927409816240961209460912649124");

/// Each proof is q(s) * G, for the quotient q of the polynomial by X^l - w^j.
Lines proofs_by_definition(Fk20Shape const& shape, std::vector<mpz_class> const& polynomials) {
  mpz_class const root = field::power_modulo(shape.generator, (kR - 1) / shape.proofs(), kR);
  std::vector<mpz_class> logs;
  for (std::size_t first = 0; first < polynomials.size(); first += shape.coefficients) {
    for (int j = 0; j < shape.proofs(); ++j) {
      mpz_class const point = field::power_modulo(root, j, kR);
      std::vector<mpz_class> quotient(shape.coefficients);
      mpz_class value = 0;
      for (int t = shape.coefficients - shape.cell_size - 1; t >= 0; --t) {
        quotient[t] =
            (polynomials[first + t + shape.cell_size] + point * quotient[t + shape.cell_size]) % kR;
        value = (value * kSecret + quotient[t]) % kR;
      }
      logs.push_back(value);
    }
  }
  return test::lines_of<G1>(logs);
}

Array<G1> by_stages(Fk20 const& fk20, Array<Fr> const& polynomials) {
  return fk20.h_fft(fk20.h(
      fk20.hext_fft(fk20.toeplitz_coefficients_fft(fk20.toeplitz_coefficients(polynomials)))));
}

}  // namespace

TEST_CASE("Proofs equal their definition, in any shape", "[fk20]") {
  Fk20Shape const shape =
      GENERATE(Fk20Shape{1, 1, 7}, Fk20Shape{2, 1, 7}, Fk20Shape{8, 8, 7}, Fk20Shape{16, 1, 5},
               Fk20Shape{32, 16, 7}, Fk20Shape{64, 4, 5}, kEip7594Shape);
  CAPTURE(shape.coefficients, shape.cell_size);
  // A zero polynomial, a random one and a constant one.
  gmp_randclass random(gmp_randinit_default);
  std::vector<mpz_class> numbers(3 * shape.coefficients);
  for (int i = 0; i <= shape.coefficients; ++i)
    numbers[shape.coefficients + i] = random.get_z_range(kR);
  Array<Fr> const polynomials = parsed<Fr>(test::lines_of<Fr>(numbers));
  Lines const expected = proofs_by_definition(shape, numbers);

  Fk20 const fk20({}, shape, insecure_setup({}, test::element<Fr>(kSecret), shape.coefficients), 4);
  CHECK((lines(fk20.prove(polynomials, Order::natural)) == expected));
  CHECK((lines(by_stages(fk20, polynomials)) == expected));

  Lines const reordered = lines(fk20.prove(polynomials, Order::bit_reversed));
  for (int j = 0; j < shape.proofs(); ++j) {
    int reversed = 0;
    for (int bit = 1; bit < shape.proofs(); bit *= 2) reversed = 2 * reversed + j / bit % 2;
    CHECK(reordered[shape.proofs() + j] == expected[shape.proofs() + reversed]);
  }
}

TEST_CASE("All stages at once equal each in turn, with a circuit and without", "[fk20]") {
  Fk20Shape const shape{GENERATE(4, 8, 32, 128, 512), 1, 7};
  CAPTURE(shape.coefficients);
  gmp_randclass random(gmp_randinit_default);
  std::vector<mpz_class> numbers(shape.coefficients);
  for (mpz_class& number : numbers) number = random.get_z_range(kR);
  Array<Fr> const polynomial = parsed<Fr>(test::lines_of<Fr>(numbers));
  Fk20 const fk20({}, shape, insecure_setup({}, test::element<Fr>(kSecret), shape.coefficients), 3);
  CHECK((lines(fk20.prove(polynomial, Order::natural)) == lines(by_stages(fk20, polynomial))));
}

TEST_CASE("Every stage equals the published one, and differs after a corrupted input", "[fk20]") {
  Lines const setup = published("setup.txt");
  if (setup.empty()) return;
  Fk20 const fk20({}, kFk20CudaShape, test::affine_points(setup), 4);
  CHECK((lines(fk20.xext_fft()) == published("xext_fft.txt")));
  Lines reordered_setup = setup;
  std::swap(reordered_setup[1], reordered_setup[2]);
  CHECK((lines(Fk20({}, kFk20CudaShape, test::affine_points(reordered_setup), 1).xext_fft()) !=
         published("xext_fft.txt")));

  auto const check_stage = [&]<class In, class Out>(
                               Array<Out> (Fk20::*stage)(Array<In> const&) const,
                               std::string const& from, std::string const& to) {
    CAPTURE(from, to);
    Lines const input = published("fib_1_1/" + from + ".txt");
    Lines const output = published("fib_1_1/" + to + ".txt");
    CHECK((lines((fk20.*stage)(parsed<In>(input))) == output));
    CHECK((lines((fk20.*stage)(parsed<In>(test::corrupted(input)))) != output));
  };
  check_stage(&Fk20::toeplitz_coefficients, "polynomial", "toeplitz_coefficients");
  check_stage(&Fk20::toeplitz_coefficients_fft, "toeplitz_coefficients",
              "toeplitz_coefficients_fft");
  check_stage(&Fk20::hext_fft, "toeplitz_coefficients_fft", "hext_fft");
  check_stage(&Fk20::h, "hext_fft", "h");
  check_stage(&Fk20::h_fft, "h", "h_fft");

  Lines polynomials;
  Lines proofs;
  Lines commitments;
  for (std::string const name : {"fib_1_0", "fib_1_1", "fib_1_511", "pattern16"}) {
    for (std::string const& line : published(name + "/polynomial.txt")) polynomials.push_back(line);
    for (std::string const& line : published(name + "/h_fft.txt")) proofs.push_back(line);
    commitments.push_back(published(name + "/commitment.txt").at(0));
  }
  CHECK((lines(fk20.prove(parsed<Fr>(polynomials), Order::natural)) == proofs));
  CHECK((lines(fk20.prove(parsed<Fr>(test::corrupted(polynomials)), Order::natural)) != proofs));

  curve::FixedBaseTable const table({}, test::affine_points({setup.begin(), setup.end() - 1}), 4);
  auto const commit = [&](Lines const& coefficients) {
    auto const sums = device::uninitialized<G1>("sums", commitments.size());
    table.sum_columns(parsed<Fr>(coefficients), 1, sums);
    return lines(sums);
  };
  CHECK(commit(polynomials) == commitments);
  CHECK(commit(test::corrupted(polynomials)) != commitments);

  Fk20 const from_seven({}, {4096, 16, 7}, test::affine_points(setup), 4);
  CHECK((lines(from_seven.prove(parsed<Fr>(published("fib_1_1/polynomial.txt")), Order::natural)) ==
         published("fib_1_1/h_fft_root7.txt")));
}

TEST_CASE("A shape that cannot be is refused", "[fk20]") {
  Array<Affine> const setup = insecure_setup({}, Fr::of(2), 8);
  for (Fk20Shape const& shape :
       {Fk20Shape{6, 2, 7}, {8, 3, 7}, {8, 16, 7}, {8, 0, 7}, {16, 2, 7}, {8, 2, 4}}) {
    CHECK_THROWS_AS(Fk20({}, shape, setup, 4), std::invalid_argument);
  }
}

}  // namespace cyclotome::kzg
