#include "cyclotome/mersenne/primality.hpp"

#include <set>

#include "mersenne/oracle.hpp"
#include "test.hpp"

namespace cyclotome::mersenne {
namespace {

u64 expected_res64(u32 exponent, Method method, u64 iterations) {
  bool const is_prp = method == Method::prp;
  return mpz_class(test::squared(is_prp ? 3 : 4, exponent, iterations, is_prp ? 0 : -2)).get_ui();
}

/// Flips one bit of a residue after those of its operations that `strikes` picks by number.
class FaultySquarer final : public Squarer {
 public:
  FaultySquarer(std::unique_ptr<Squarer> sound, std::function<bool(int)> strikes)
      : sound_(std::move(sound)), strikes_(std::move(strikes)) {}

  [[nodiscard]] Transform transform() const override { return sound_->transform(); }
  [[nodiscard]] int length() const override { return sound_->length(); }
  double margin() override { return sound_->margin(); }
  mpz_class store(Register source) override {
    mpz_class const value = sound_->store(source);
    return strikes_(operations_++) ? value ^ 32 : value;
  }
  void load(Register target, mpz_class const& value) override {
    sound_->load(target, value);
    perhaps_flip(target);
  }
  void square(Register x, u64 times, int addend, SquaringObserver const& observer) override {
    sound_->square(x, times, addend, observer);
    perhaps_flip(x);
  }
  void multiply(Register x, Register y) override {
    sound_->multiply(x, y);
    perhaps_flip(x);
  }

 private:
  void perhaps_flip(Register x) {
    if (strikes_(operations_++)) sound_->load(x, sound_->store(x) ^ (mpz_class(1) << 12345));
  }

  std::unique_ptr<Squarer> sound_;
  std::function<bool(int)> strikes_;
  int operations_ = 0;
};

TestContext faulty(std::function<bool(int)> const& strikes) {
  TestContext context;
  context.stretch = 50;
  context.new_squarer = [=](u32 exponent, Transform transform, int longer_than) {
    return std::make_unique<FaultySquarer>(make_squarer(exponent, transform, longer_than), strikes);
  };
  return context;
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
      squarer->square(0, iterations, 0, {});
      CHECK(squarer->store(0).get_ui() == published);
    } else {
      TestResult const result = test_primality(
          {exponent, row[0] == "LL" ? Method::lucas_lehmer : Method::prp, transform, iterations});
      CHECK(result.res64 == published);
      CHECK(result.errors == 0);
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
  TestContext context;
  context.stretch = 97;
  for (u64 iterations = 1; iterations < 300; ++iterations) {
    TestResult const result = test_primality({607, method, Transform::fp64, iterations}, context);
    REQUIRE(result.verdict == Verdict::undecided);
    REQUIRE(result.iterations == iterations);
    REQUIRE(result.res64 == expected_res64(607, method, iterations));
  }
}

TEST_CASE("A bit flipped at any step of a PRP test is caught and rolled back", "[primality]") {
  TestRequest const request{100003, Method::prp, GENERATE(Transform::fp64, Transform::ntt), 90};
  u64 const expected = expected_res64(request.exponent, request.method, 90);
  int operations = 0;
  CHECK(test_primality(request, faulty([&](int) { return ++operations < 0; })).errors == 0);
  REQUIRE(operations > 30);
  for (int victim = 0; victim < operations; ++victim) {
    CAPTURE(victim);
    TestResult const result =
        test_primality(request, faulty([=](int operation) { return operation == victim; }));
    CHECK(result.errors == 1);
    CHECK(result.res64 == expected);
  }
}

TEST_CASE("A device that keeps failing ends the test", "[primality]") {
  TestContext const context = faulty([](int operation) { return operation % 7 == 3; });
  std::string const error = test::error_of([&] {
    test_primality({100003, Method::prp, Transform::fp64, 90}, context);
  });
  CHECK(error.find("keeps failing") != std::string::npos);
}

TEST_CASE("A test that runs out of margin moves to a longer length", "[primality]") {
  Shape const shape = shapes(GENERATE(Transform::fp64, Transform::ntt)).front();
  Method const method = GENERATE(Method::prp, Method::lucas_lehmer);
  // From roundoff that is just too much, to coefficients that mean nothing.
  u32 const exponent = shape.max_exponent() + shape.words() * GENERATE(7, 10, 20) / 10;
  TestContext context;
  context.stretch = 15;
  context.new_squarer = [&](u32 p, Transform transform, int longer_than) {
    return longer_than == 0 ? make_transform_squarer(p, shape)
                            : make_squarer(p, transform, longer_than);
  };
  TestResult const result = test_primality({exponent, method, shape.transform, 100}, context);
  CHECK(result.errors == 1);
  CHECK(result.length > shape.words());
  CHECK(result.res64 == expected_res64(exponent, method, 100));
}

TEST_CASE("Published residues", "[residues]") { check_published_residues(0, 2.5e9); }
TEST_CASE("Slow published residues", "[residues][long]") { check_published_residues(2.5e9, 1e10); }

}  // namespace cyclotome::mersenne
