#include "cyclotome/mersenne/primality.hpp"

#include <set>

#include "mersenne/mishaps.hpp"
#include "mersenne/oracle.hpp"
#include "test.hpp"

namespace cyclotome::mersenne {
namespace {

u64 expected_res64(u32 exponent, Method method, u64 iterations) {
  bool const is_prp = method == Method::prp;
  return mpz_class(test::squared(is_prp ? 3 : 4, exponent, iterations, is_prp ? 0 : -2)).get_ui();
}

/// The rows whose exponent times iterations lies in (least, most], by each transform in turn.
void check_published_residues(double least, double most) {
  int count = 0;
  for (auto const& row : test::vectors("mersenne/published_residues.csv")) {
    auto const exponent = static_cast<u32>(std::stoul(row[1]));
    u64 const iterations = std::stoull(row[2]);
    double const work = static_cast<double>(iterations) * exponent;
    if (work <= least || work > most) continue;
    Transform const transform = ++count % 3 == 0 ? Transform::ntt : Transform::fp64;
    CAPTURE(row[0], exponent, iterations, name_of(transform));
    u64 const published = std::stoull(row[3], nullptr, 16);
    if (row[0] == "PRP" && iterations >= exponent) {
      // A test that gets this far gives the type 1 residue instead.
      std::unique_ptr<Squarer> const squarer = make_squarer(exponent, transform);
      squarer->load(0, 3);
      for (u64 i = 0; i < iterations; ++i) squarer->square(0);
      CHECK(squarer->store(0).get_ui() == published);
    } else {
      TestRequest request{exponent, row[0] == "LL" ? Method::lucas_lehmer : Method::prp, transform,
                          iterations};
      request.shift = count * 7919;
      TestResult const result = test_primality(request);
      CHECK(result.res64 == published);
      CHECK(result.errors.total() == 0);
    }
  }
}

}  // namespace

TEST_CASE("Both tests find exactly the small Mersenne primes", "[primality]") {
  Method const method = GENERATE(Method::prp, Method::lucas_lehmer);
  std::set<u32> found;
  for (u32 exponent = 2; exponent < 1300; ++exponent) {
    if (mpz_probab_prime_p(mpz_class(exponent).get_mpz_t(), 1) == 0) continue;
    Verdict const verdict = test_primality({exponent, method, Transform::fp64, {}}).verdict;
    if (verdict == Verdict::composite) continue;
    CHECK(verdict ==
          (method == Method::prp && exponent > 2 ? Verdict::probable_prime : Verdict::prime));
    found.insert(exponent);
  }
  CHECK(found == std::set<u32>{2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607, 1279});
}

TEST_CASE("A whole PRP test gives Fermat's residue", "[primality]") {
  u32 const exponent = GENERATE(11, 23, 67, 2699);
  mpz_class const modulus = mersenne_number(exponent);
  mpz_class expected = 3;
  mpz_powm(expected.get_mpz_t(), expected.get_mpz_t(), mpz_class(modulus - 1).get_mpz_t(),
           modulus.get_mpz_t());
  CHECK(test_primality({exponent, Method::prp, Transform::fp64, {}}).res64 == expected.get_ui());
}

TEST_CASE("A test stops at any iteration", "[primality]") {
  Method const method = GENERATE(Method::prp, Method::lucas_lehmer);
  Context context;
  context.stretch = 97;
  for (u64 iterations = 1; iterations < 300; ++iterations) {
    TestResult const result = test_primality({607, method, Transform::fp64, iterations}, context);
    REQUIRE(result.verdict == Verdict::undecided);
    REQUIRE(result.iterations == iterations);
    REQUIRE(result.res64 == expected_res64(607, method, iterations));
  }
}

TEST_CASE("A cofactor is tested on the whole number's residue", "[primality]") {
  TestRequest request{2699, Method::prp, Transform::fp64, {}};
  request.known_divisor = mpz_class(5399) * 307687 * 1187561 * 7570504839257;
  for (Verdict const verdict : {Verdict::composite, Verdict::probable_prime}) {
    TestResult const result = test::stopping_at_every_pause(
        40, [&](Context const& context) { return test_primality(request, context); });
    CHECK(result.verdict == verdict);
    CHECK(result.res64 == 0x52500F9A3DD786FC);
    request.known_divisor *= 1987104667810711;
  }
  CHECK_THROWS_AS(test_primality(request), std::invalid_argument);
}

TEST_CASE("A shift changes no residue", "[primality]") {
  Transform const transform = GENERATE(Transform::direct, Transform::fp64, Transform::ntt);
  TestRequest request{100003, Method::lucas_lehmer, transform, 60};
  u64 const expected = expected_res64(request.exponent, request.method, 60);
  for (u32 const shift : {0, 1, 50001, 100002}) {
    request.shift = shift;
    TestResult const result = test_primality(request);
    CHECK(result.shift == shift);
    CHECK(result.res64 == expected);
  }
}

TEST_CASE("A test resumes from every product, on another transform", "[primality]") {
  TestRequest request{100003, GENERATE(Method::prp, Method::lucas_lehmer), Transform::fp64, 45};
  request.shift = 777;
  int starts = 0;
  TestResult const result = test::stopping_at_every_pause(1, [&](Context context) {
    context.stretch = 20;
    request.transform = static_cast<Transform>(starts % 3);
    CHECK((starts++ == 0 || context.resume.residues.contains("chain.checked")));
    return test_primality(request, context);
  });
  CHECK(starts > 45);
  CHECK(result.errors.total() == 0);
  CHECK(result.res64 == expected_res64(request.exponent, request.method, 45));
}

TEST_CASE("A bit flipped at any step of a PRP test is caught and rolled back", "[primality]") {
  TestRequest const request{100003, Method::prp, GENERATE(Transform::fp64, Transform::ntt), 24};
  u64 const expected = expected_res64(request.exponent, request.method, 24);
  int operations = 0;
  auto const count = [&](int /*operation*/) { return ++operations < 0; };
  CHECK(test_primality(request, test::faulty(count, 12)).errors.total() == 0);
  REQUIRE(operations > 40);
  for (int victim = 0; victim < operations; ++victim) {
    CAPTURE(victim);
    TestResult const result =
        test_primality(request, test::faulty([=](int number) { return number == victim; }, 12));
    CHECK(result.errors.gerbicz == 1);
    CHECK(result.res64 == expected);
  }
}

TEST_CASE("Jacobi's check undoes about half of all flipped bits", "[primality]") {
  TestRequest request{1279, Method::lucas_lehmer, Transform::direct, {}};
  request.shift = 99;
  int caught = 0;
  for (int victim = 50; victim < 1250; victim += 12) {
    TestResult const result =
        test_primality(request, test::faulty([=](int number) { return number == victim; }, 300));
    caught += result.errors.jacobi;
    if (result.errors.jacobi > 0) CHECK(result.verdict == Verdict::prime);
  }
  CHECK(caught > 35);
}

TEST_CASE("A wiped residue is no prime", "[primality]") {
  TestRequest const request{67, GENERATE(Method::prp, Method::lucas_lehmer), Transform::direct, {}};
  u64 const expected = test_primality(request).res64;
  for (int victim = 0; victim < 100; ++victim) {
    CAPTURE(victim);
    auto const strikes = [=](int number) { return number == victim; };
    CHECK(test_primality(request, test::faulty(strikes, 1000, true)).res64 == expected);
  }
}

TEST_CASE("A device that keeps failing ends the test", "[primality]") {
  Context const context = test::faulty([](int operation) { return operation % 7 == 3; }, 50);
  std::string const error =
      test::error_of([&] { test_primality({100003, Method::prp, Transform::fp64, 90}, context); });
  CHECK(error.contains("keeps failing"));
}

TEST_CASE("A test that runs out of margin moves to a longer length", "[primality]") {
  Shape const shape = shapes(GENERATE(Transform::fp64, Transform::ntt)).front();
  Method const method = GENERATE(Method::prp, Method::lucas_lehmer);
  // From roundoff that is just too much, to coefficients that mean nothing.
  u32 const exponent = shape.max_exponent() + shape.words() * GENERATE(7, 10, 20) / 10;
  Context context;
  context.stretch = 15;
  context.new_squarer = [&](u32 p, Transform transform, int longer_than) {
    return longer_than == 0 ? make_transform_squarer(p, shape)
                            : make_squarer(p, transform, longer_than);
  };
  TestResult const result = test_primality({exponent, method, shape.transform, 100}, context);
  CHECK(result.errors.margin == 1);
  CHECK(result.errors.total() == 1);
  CHECK(result.length > shape.words());
  CHECK(result.res64 == expected_res64(exponent, method, 100));
}

TEST_CASE("Published residues", "[residues]") { check_published_residues(0, 1e9); }
TEST_CASE("Slow published residues", "[residues][long]") { check_published_residues(1e9, 1e10); }

}  // namespace cyclotome::mersenne
