#include "cyclotome/ntt/butterflies.hpp"

#include <complex>

#include "field/samples.hpp"
#include "test.hpp"

namespace cyclotome::ntt {
namespace {

template <class Scalar>
auto by_definition(Complex<Scalar> const& z) {
  if constexpr (std::floating_point<Scalar>) {
    return std::complex<double>(z.re, z.im);
  } else {
    return test::Plain<Scalar>::of(z);
  }
}

bool same(std::complex<double> a, std::complex<double> b) { return std::abs(a - b) < 1e-14; }
template <class Scalar>
bool same(test::Plain<Scalar> const& a, test::Plain<Scalar> const& b) {
  return a == b;
}

template <class Scalar, Direction D, int N>
void check_against_quadratic_transform() {
  CAPTURE(N, D);
  std::mt19937_64 random(N);
  field::RootTable<Scalar> const roots(N);
  for (int round = 0; round < 2000; ++round) {
    std::array<Complex<Scalar>, N> input{};
    for (auto& z : input) z = {test::sample<Scalar>(random), test::sample<Scalar>(random)};
    auto output = input;
    dft<D, N>(output.data());
    for (int k = 0; k < N; ++k) {
      auto sum = by_definition(input[0]);
      for (int j = 1; j < N; ++j) {
        sum = sum + by_definition(input[j]) *
                        by_definition(roots(D == Direction::forward ? j * k : -j * k));
      }
      REQUIRE(same(by_definition(output[k]), sum));
    }
  }
}

template <class Scalar, int... N>
void check_lengths() {
  (check_against_quadratic_transform<Scalar, Direction::forward, N>(), ...);
  (check_against_quadratic_transform<Scalar, Direction::inverse, N>(), ...);
}

}  // namespace

TEST_CASE("Complex butterflies equal the quadratic transform", "[ntt]") {
  check_lengths<double, 2, 4, 8, 9, 10, 12, 14, 15, 16>();
}

TEMPLATE_TEST_CASE("Integer butterflies equal the quadratic transform", "[ntt]", field::M31,
                   field::M61) {
  check_lengths<TestType, 2, 4, 8, 9, 12, 16>();
}

}  // namespace cyclotome::ntt
