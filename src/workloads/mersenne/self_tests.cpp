#include <fmt/format.h>

#include <algorithm>

#include "cyclotome/field/self_check.hpp"
#include "cyclotome/mersenne/convoy.hpp"
#include "cyclotome/mersenne/pm1.hpp"
#include "cyclotome/mersenne/primality.hpp"
#include "cyclotome/mersenne/proof.hpp"
#include "cyclotome/mersenne/trial_factoring.hpp"
#include "workloads/mersenne/job.hpp"
#include "workloads/mersenne/known_factors.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

using mersenne::Transform;

bool squares_as_gmp_does(std::unique_ptr<mersenne::Squarer> const& tested, u32 exponent) {
  gmp_randclass random(gmp_randinit_default);
  mpz_class const x = random.get_z_bits(exponent);
  mpz_class const y = random.get_z_bits(exponent);
  auto const result = [&](std::unique_ptr<mersenne::Squarer> const& squarer) {
    squarer->load(0, x);
    squarer->load(1, y);
    squarer->square(0, {1, -1, exponent / 3});
    squarer->square(0, {3});
    squarer->prepare(mersenne::Operand{1}, 0);
    squarer->multiply(0, 1);
    squarer->multiply(0, mersenne::Operand{0}, mersenne::Operand{1});
    return squarer->store(0);
  };
  return result(tested) == result(mersenne::make_direct_squarer(exponent));
}

/// Every column kernel, every middle radix of both passes, and the middle step.
bool every_kernel_squares(Transform transform) {
  return std::ranges::all_of(shapes(transform), [](mersenne::Shape const& shape) {
    if (shape.scale > 9 || (shape.scale > 0 && shape.radix != 9)) return true;
    // Narrow words test the same transform, and spare GMP's time.
    u32 const exponent = shape.scale < 6 ? shape.max_exponent() : 6 * shape.words() + 1;
    return squares_as_gmp_does(make_transform_squarer(exponent, shape), exponent);
  });
}

/// Every kernel's second form on a GPU, with two exponents to each launch.
bool convoys_square(Transform transform) {
  std::vector<u32> exponents;
  for (mersenne::Shape const& shape : shapes(transform)) {
    if (shape.scale == 0)
      exponents.insert(exponents.end(), {shape.max_exponent(), shape.max_exponent() - 99});
  }
  std::atomic<bool> all_agree = true;
  mersenne::run_in_convoy(exponents.size(), [&](std::size_t i, auto const& new_squarer) {
    if (!squares_as_gmp_does(new_squarer(exponents[i], transform, 0), exponents[i]))
      all_agree = false;
  });
  return all_agree;
}

bool factors_correctly(bool use_fp64) {
  mersenne::TrialFactorer factorer(use_fp64);
  return finds_known_factors(factorer);
}

bool gives_residue(mersenne::TestRequest const& request, u64 res64) {
  return test_primality(request).res64 == res64;
}

/// A factor that each stage finds.
bool finds_by_pm1(Transform transform) {
  auto const finds = [&](u32 exponent, mersenne::Bounds bounds, int stage,
                         mpz_class const& factor) {
    mersenne::Pm1Result const result = mersenne::pm1({exponent, transform, bounds, 1e7});
    return result.stage == stage && std::ranges::count(result.factors, factor) == 1;
  };
  return finds(200183, {200, 200}, 1, 155532582217) && finds(100129, {30, 300}, 2, 53468887);
}

/// From residues that stand in for a test's, the same middles as GMP gives.
bool builds_proofs(Transform transform) {
  constexpr u32 kExponent = 100003;
  auto const last_middle = [](Transform by) {
    auto const source = [](u64 iteration) {
      gmp_randclass random(gmp_randinit_default);
      random.seed(iteration);
      return std::optional<mpz_class>(random.get_z_bits(kExponent));
    };
    return mersenne::build_proof(kExponent, 3, by, source).middles.at(2).get();
  };
  return last_middle(transform) == last_middle(Transform::direct);
}

}  // namespace

std::vector<SelfTest> self_tests() {
  std::vector<SelfTest> tests{
      {"montgomery", [] { return field::montgomery_mismatches() == 0; }},
      {"trial_factor_fp64", [] { return factors_correctly(true); }},
      {"trial_factor_integer", [] { return factors_correctly(false); }},
  };
  for (Transform const transform : {Transform::fp64, Transform::ntt}) {
    tests.push_back({fmt::format("square_{}", name_of(transform)),
                     [=] { return every_kernel_squares(transform); }});
    tests.push_back(
        {fmt::format("convoy_{}", name_of(transform)), [=] { return convoys_square(transform); }});
    tests.push_back(
        {fmt::format("pm1_{}", name_of(transform)), [=] { return finds_by_pm1(transform); }});
    tests.push_back(
        {fmt::format("proof_{}", name_of(transform)), [=] { return builds_proofs(transform); }});
    // From Mlucas's self-test table.
    tests.push_back({fmt::format("lucas_lehmer_{}", name_of(transform)), [=] {
                       return gives_residue(
                           {1001467, mersenne::Method::lucas_lehmer, transform, 100, 1, 0, 54321},
                           0x6B1C76AB5431FDA4);
                     }});
    tests.push_back({fmt::format("prp_{}", name_of(transform)), [=] {
                       return gives_residue({1001467, mersenne::Method::prp, transform, 100},
                                            0xA750B4E8AEB33412);
                     }});
  }
  return tests;
}

}  // namespace cyclotome::workloads::mersenne_job
