#include "cyclotome/mersenne/convoy.hpp"

#include "cyclotome/mersenne/pm1.hpp"
#include "cyclotome/mersenne/primality.hpp"
#include "mersenne/oracle.hpp"
#include "test.hpp"

namespace cyclotome::mersenne {
namespace {

Context context_of(SquarerMaker const& new_squarer) {
  Context context;
  context.new_squarer = new_squarer;
  return context;
}

}  // namespace

TEST_CASE("A convoy of unlike tests gives each its own residue", "[convoy]") {
  // Both rings, three lengths and direct squaring, ending at different steps.
  std::vector<TestRequest> requests;
  for (u32 const exponent : {1277, 73751, 86243, 216091, 400009, 400031, 859433}) {
    for (Transform const transform : {Transform::fp64, Transform::ntt}) {
      Method const method = requests.size() % 3 == 0 ? Method::lucas_lehmer : Method::prp;
      requests.push_back({exponent, method, transform, 40 + 11 * requests.size(), 1, 0, 4321});
    }
  }
  std::vector<u64> residues(requests.size());
  run_in_convoy(requests.size(), [&](std::size_t i, SquarerMaker const& new_squarer) {
    residues[i] = test_primality(requests[i], context_of(new_squarer)).res64;
  });
  for (std::size_t i = 0; TestRequest const& request : requests) {
    CAPTURE(i);
    bool const is_prp = request.method == Method::prp;
    CHECK(residues[i++] ==
          test::squared(is_prp ? 3 : 4, request.exponent, request.iterations(), is_prp ? 0 : -2)
              .get_ui());
  }
}

TEST_CASE("Members of a convoy keep their own operands", "[convoy]") {
  std::array const requests{Pm1Request{100129, Transform::fp64, {30, 300}, 1e7},
                            Pm1Request{200183, Transform::fp64, {200, 200}, 1e7},
                            Pm1Request{100129, Transform::fp64, {30, 400}, 1e6}};
  std::array<std::vector<mpz_class>, requests.size()> factors;
  run_in_convoy(requests.size(), [&](std::size_t i, SquarerMaker const& new_squarer) {
    factors.at(i) = pm1(requests.at(i), context_of(new_squarer)).factors;
  });
  CHECK(std::ranges::count(factors[0], 53468887) == 1);
  CHECK(std::ranges::count(factors[1], 155532582217) == 1);
  CHECK(std::ranges::count(factors[2], 53468887) == 1);
}

TEST_CASE("A member that fails with a backlog leaves the others to finish", "[convoy]") {
  constexpr u32 kExponent = 86243;
  mpz_class finished;
  auto const compute = [&](std::size_t i, SquarerMaker const& new_squarer) {
    std::unique_ptr<Squarer> const squarer = new_squarer(kExponent, Transform::fp64, 0);
    squarer->load(0, 3);
    // More than a backlog may hold.
    for (int step = 0; step < 4200; ++step) {
      squarer->square(0);
      if (i == 0 && step == 100) throw std::runtime_error("it broke");
    }
    finished = squarer->store(0);
  };
  CHECK(test::error_of([&] { run_in_convoy(2, compute); }) == "it broke");
  CHECK(finished == test::squared(3, kExponent, 4200));
}

}  // namespace cyclotome::mersenne
