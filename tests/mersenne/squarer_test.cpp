#include "cyclotome/mersenne/squarer.hpp"

#include "mersenne/oracle.hpp"
#include "test.hpp"

namespace cyclotome::mersenne {
namespace {

constexpr u32 kQuickExponents = 10'000'000;

// Results are compared as (a == b), since a failure would otherwise print millions of digits.
void check_against_gmp(Squarer& squarer, u32 exponent, int squarings) {
  CAPTURE(name_of(squarer.transform()), squarer.length(), exponent);
  gmp_randclass random(gmp_randinit_default);
  random.seed(exponent);
  mpz_class const x = random.get_z_bits(exponent);
  mpz_class const y = random.get_z_bits(exponent);
  squarer.load(0, x);
  squarer.load(1, y);
  mpz_class const modulus = mersenne_number(exponent);
  mpz_class expected = x;
  for (int i = 0; i < squarings; ++i) {
    // The first addends go into the first and last words.
    u32 const bit = i < 2 ? i * (exponent - 1) : mpz_class(random.get_z_range(exponent)).get_ui();
    Coda const coda{3 - i % 3, i % 5 - 2, bit};
    squarer.square(0, coda);
    expected = test::reduced(
        coda.multiplier * expected * expected + (mpz_class(coda.addend) << bit) + 2 * modulus,
        exponent);
  }
  squarer.copy(2, 0);
  squarer.prepare(Operand{1}, 1);
  squarer.prepare(Operand{2}, 2);
  squarer.multiply(0, 1);
  squarer.multiply(0, Operand{1}, Operand{2});
  CHECK(
      (squarer.store(0) ==
       test::reduced(test::reduced(expected * y, exponent) * (modulus + y - expected), exponent)));
  CHECK((squarer.store(1) == test::reduced(y, exponent)));
  CHECK(squarer.margin() < 0.38);
}

void check_largest_exponents(Transform transform, bool quick) {
  for (Shape const& shape : shapes(transform)) {
    if ((shape.max_exponent() <= kQuickExponents) != quick) continue;
    check_against_gmp(*make_transform_squarer(shape.max_exponent(), shape), shape.max_exponent(),
                      quick ? 5 : 2);
  }
}

}  // namespace

TEST_CASE("Each length squares at its largest exponent", "[squarer]") {
  check_largest_exponents(GENERATE(Transform::fp64, Transform::ntt), true);
}
TEST_CASE("Each long FP64 length squares at its largest exponent", "[fp64][long]") {
  check_largest_exponents(Transform::fp64, false);
}
TEST_CASE("Each long NTT length squares at its largest exponent", "[ntt][long]") {
  check_largest_exponents(Transform::ntt, false);
}

TEST_CASE("A length with middle steps squares", "[squarer]") {
  Shape const shape{GENERATE(Transform::fp64, Transform::ntt), 12, 9};
  REQUIRE(shape.has_middle_pass());
  u32 const exponent = 6 * shape.words() + 1;
  check_against_gmp(*make_transform_squarer(exponent, shape), exponent, 1);
}

TEST_CASE("The shortest length squares at every word size", "[squarer]") {
  Shape const shape = shapes(GENERATE(Transform::fp64, Transform::ntt)).front();
  for (u32 exponent = shape.min_exponent(); exponent < shape.max_exponent(); exponent += 9001) {
    check_against_gmp(*make_transform_squarer(exponent, shape), exponent, 30);
  }
}

TEST_CASE("Tiny exponents square directly", "[squarer]") {
  for (u32 const exponent : {2, 3, 5, 61, 64, 67, 9941, 73727}) {
    std::unique_ptr<Squarer> const squarer = make_squarer(exponent, Transform::ntt);
    CHECK(squarer->transform() == Transform::direct);
    check_against_gmp(*squarer, exponent, 10);
  }
}

TEST_CASE("Lengths are close together, and cover every exponent", "[squarer]") {
  Transform const transform = GENERATE(Transform::fp64, Transform::ntt);
  std::vector<Shape> const all = shapes(transform);
  for (std::size_t i = 1; i < all.size(); ++i) {
    CHECK(100.0 * all[i].words() / all[i - 1].words() <=
          (transform == Transform::fp64 ? 120 : 134));
    CHECK(shape_for(all[i - 1].max_exponent() + 1, transform).value().words() == all[i].words());
  }
  CHECK(shape_for(kMaxTestExponent, transform,
                  shape_for(kMaxTestExponent, transform).value().words()));
  CHECK(shape_for(136279841, transform).value().words() ==
        (transform == Transform::fp64 ? 7864320 : 4194304));
}

TEST_CASE("Values at the ends of the range square", "[squarer]") {
  constexpr u32 kExponent = 370003;
  std::unique_ptr<Squarer> const squarer =
      make_squarer(kExponent, GENERATE(Transform::fp64, Transform::ntt));
  mpz_class const modulus = mersenne_number(kExponent);
  for (mpz_class const& x :
       std::vector<mpz_class>{0, 1, modulus - 1, modulus, modulus / 2, modulus / 2 + 1}) {
    squarer->load(0, x);
    squarer->square(0, {1, -2});
    CHECK((squarer->store(0) == test::squared(x, kExponent, 1, -2)));
  }
  CHECK(squarer->within_margin());
}

TEST_CASE("Digits that all agree exhaust the margin, and are not passed as right", "[squarer]") {
  Shape const shape = shapes(GENERATE(Transform::fp64, Transform::ntt)).front();
  u32 const exponent = shape.max_exponent() - GENERATE(0U, 7001U);
  mpz_class x = 0;
  for (u64 word = 1; std::cmp_less_equal(word, shape.words()); ++word) {
    mpz_setbit(x.get_mpz_t(), (word * exponent + shape.words() - 1) / shape.words() - 2);
  }
  std::unique_ptr<Squarer> const squarer = make_transform_squarer(exponent, shape);
  squarer->load(0, x);
  squarer->square(0);
  CHECK_FALSE(squarer->within_margin());
}

}  // namespace cyclotome::mersenne
