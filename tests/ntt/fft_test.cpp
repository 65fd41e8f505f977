#include "cyclotome/ntt/fft.hpp"

#include "curve/oracle.hpp"

namespace cyclotome::ntt {

using curve::Fr;
using curve::G1;
using test::kR;
using test::Lines;

TEMPLATE_TEST_CASE("Transforms equal their definition", "[fft]", Fr, G1) {
  gmp_randclass random(gmp_randinit_default);
  for (int length = 1; length <= (std::is_same_v<TestType, Fr> ? 256 : 32); length *= 2) {
    int const generator = length == 16 ? 5 : 7;
    mpz_class const root = test::power(generator, (kR - 1) / length, kR);
    // A random row, a constant one and a zero one.
    std::vector<mpz_class> input(3 * length);
    std::vector<mpz_class> output(3 * length);
    for (int i = 0; i < 2 * length; ++i)
      input[i] = i < length ? random.get_z_range(kR) : mpz_class(3);
    for (int j = 0; j < 3 * length; ++j) {
      for (int i = 0; i < length; ++i)
        output[j] += input[j - j % length + i] * test::power(root, i * j % length, kR);
    }
    Fft<TestType> const fft({}, length, curve::root_of_unity(Fr::of(generator), length));
    Lines const original = test::lines_of<TestType>(input);
    auto const rows = test::parsed<TestType>(original);
    fft.forward(rows);
    CHECK(test::lines(rows) == test::lines_of<TestType>(output));
    fft.inverse(rows);
    CHECK(test::lines(rows) == original);
  }
}

TEMPLATE_TEST_CASE("Transforms equal FK20-CUDA's", "[fft]", Fr, G1) {
  std::string const name = std::is_same_v<TestType, Fr> ? "fr_fft512" : "g1_fft512";
  Lines const input = test::published(name + "_in.txt");
  Lines const output = test::published(name + "_out.txt");
  if (input.empty()) return;
  Fft<TestType> const fft({}, 512, curve::root_of_unity(Fr::of(5), 512));
  auto const after = [&](auto transform, Lines const& values) {
    auto const rows = test::parsed<TestType>(values);
    (fft.*transform)(rows);
    return test::lines(rows);
  };
  CHECK((after(&Fft<TestType>::forward, input) == output));
  CHECK((after(&Fft<TestType>::inverse, output) == input));
  CHECK((after(&Fft<TestType>::forward, test::corrupted(input)) != output));
  CHECK((after(&Fft<TestType>::inverse, test::corrupted(output)) != input));
}

TEST_CASE("A wrong length or root is refused", "[fft]") {
  CHECK_THROWS_AS(Fft<Fr>({}, 12, Fr::one()), std::invalid_argument);
  CHECK_THROWS_AS(Fft<Fr>({}, 8, curve::root_of_unity(Fr::of(4), 8)), std::invalid_argument);
  CHECK_THROWS_AS(Fft<Fr>({}, 2, -Fr::one()).forward(test::on_device(std::vector<Fr>(3))),
                  std::invalid_argument);
}

}  // namespace cyclotome::ntt
