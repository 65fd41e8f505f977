// Runs every team kernel with its scratch watched, and shows that each barrier is missed.
#include "cyclotome/mersenne/squarer.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"
#include "device/faults.hpp"
#include "mersenne/oracle.hpp"
#include "test.hpp"

namespace cyclotome::device {
namespace {

using mersenne::Transform;

void square(mersenne::Shape const& shape) {
  u32 const exponent = shape.max_exponent();
  mpz_class const x = gmp_randclass(gmp_randinit_default).get_z_bits(exponent);
  auto const squarer = make_transform_squarer(exponent, shape);
  squarer->load(0, x);
  squarer->square(0);
  squarer->square(0, {3, -2});
  squarer->multiply(0, 0);
  mpz_class const y = test::reduced(3 * test::squared(x, exponent, 2) - 2, exponent);
  CHECK((squarer->store(0) == test::squared(y, exponent, 1)));
}

/// Wide enough that primes are dealt to words, to groups and to lanes.
void factor(bool use_fp64) {
  mersenne::TrialFactorer factorer(use_fp64);
  for (auto const& [exponent, k] : {std::pair<u32, u128>{200731, 2614221933},
                                    {200017, 85846303143},
                                    {51027377, 762832516479103},
                                    {53097391, 1660470362901298004}}) {
    mersenne::FactorWindow const window{exponent, k - 1'200'000, k};
    CHECK((factorer.divisors({&window, 1}).front() == std::vector{window.candidate(k)}));
  }
}

}  // namespace

TEST_CASE("No squaring kernel races", "[races]") {
  for (mersenne::Shape const& shape : shapes(GENERATE(Transform::fp64, Transform::ntt))) {
    if (shape.scale > 5 || (shape.scale > 0 && shape.radix != 9)) continue;
    CAPTURE(shape.radix, shape.scale);
    CHECK(faults_in([&] { square(shape); }) == 0);
  }
}

TEST_CASE("The row pass with middle steps does not race", "[races]") {
  mersenne::Shape const shape{Transform::fp64, 9, 9};
  REQUIRE(shape.has_middle_pass());
  auto const squarer = make_transform_squarer(shape.min_exponent(), shape);
  squarer->load(0, 3);
  CHECK(faults_in([&] { squarer->square(0); }) == 0);
  CHECK(squarer->store(0) == 9);
}

TEST_CASE("No factoring kernel races", "[races]") {
  CHECK(faults_in([] { factor(true); }) == 0);
  CHECK(faults_in([] { factor(false); }) == 0);
}

TEST_CASE("Leaving out any barrier makes a race", "[races]") {
  // The column pass has one for its ticket, three in each exchange (one in M31's), and one between
  // fields.
  for (auto const& ring : {std::pair{Transform::fp64, 13}, {Transform::ntt, 19}}) {
    auto const kernels = [&] { square(shapes(ring.first).front()); };
    for (int barrier = 0; barrier <= ring.second; ++barrier) {
      CAPTURE(name_of(ring.first), barrier);
      CHECK((faults_in(kernels, barrier) > 0) == (barrier < ring.second));
    }
  }
  for (int barrier = 0; barrier <= 2; ++barrier) {
    CAPTURE(barrier);
    CHECK((faults_in([] { factor(true); }, barrier) > 0) == (barrier < 2));
  }
}

}  // namespace cyclotome::device
