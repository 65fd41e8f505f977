#include "modexp/powers.hpp"

namespace cyclotome::modexp {
namespace {

void check_every_way(test::Powers powers) {
  for (int round = 0; round < 2; ++round, powers.set_bases_to_two()) {
    for (Form const form : {Form::standard, Form::montgomery}) {
      CAPTURE(round, form);
      powers.check({form});
    }
  }
}

}  // namespace

TEST_CASE("Narrow powers equal GMP's", "[modexp]") {
  u64 const bits = GENERATE(3, 32, 64, 65, 128, 192, 256);
  for (u64 const exponent_bits : {3, 28, 64, 400}) {
    CAPTURE(bits, exponent_bits);
    test::Powers const powers(3000,
                              {exponent_bits == 64 ? 2 * bits + 64 : bits, exponent_bits, bits});
    check_every_way(powers);
    powers.check({Form::standard, Reduction::plain});
  }
}

TEST_CASE("Wide powers equal GMP's at every number of limbs", "[modexp]") {
  for (u64 limbs = 5; limbs <= kMaxLimbs; ++limbs) {
    CAPTURE(limbs);
    check_every_way(
        {limbs <= 17 ? 300U : 40U, {limbs % 3 == 0 ? 4096 : 64 * limbs, limbs, 64 * limbs}});
  }
}

TEST_CASE("Wide powers equal GMP's with long exponents", "[modexp]") {
  for (auto const& [bits, exponent_bits] :
       {std::pair<u64, u64>{320, 4096}, {512, 200}, {1024, 1024}, {2048, 2048}, {4096, 400}}) {
    CAPTURE(bits, exponent_bits);
    check_every_way({20, {bits, exponent_bits, bits}});
  }
  test::Powers(20, {1024, 100, 1024}).check({Form::standard, Reduction::plain});
}

TEST_CASE("Many powers of full width equal GMP's", "[modexp][long]") {
  for (u64 const bits : {512, 1024, 2048, 3072, 4096}) check_every_way({500, {bits, bits, bits}});
}

TEST_CASE("Exponents that are all 0, or sparse, equal GMP's", "[modexp]") {
  for (u64 const bits : {64, 1024}) {
    for (int const exponent : {0, 1, 65537}) {
      test::Powers powers(10, {bits, 64, bits});
      for (auto& row : powers.rows) row[kExponent] = exponent;
      powers.rows[0][kBase] = 0;
      powers.rows[1][kModulus] = 1;
      check_every_way(powers);
    }
  }
}

TEST_CASE("One number stands for a column, over several pieces", "[modexp]") {
  // 2^p mod q is 1 for a factor q of 2^p - 1, and 2^11 - 1 is 23 * 89.
  std::vector<u64> moduli(5'000'000, 25);
  moduli[7] = 23;
  moduli.back() = 89;
  std::vector<u64> results(moduli.size());
  CHECK(Exponentiator({}).run({HostNumbers{{2}}, {{11}}, {moduli}}, results) == 0);
  CHECK(std::ranges::count(results, 2048 % 25) == std::ssize(results) - 2);
  CHECK(results[7] == 1);
  CHECK(results.back() == 1);
}

TEST_CASE("A spoiled power fails the check, and the work is redone", "[modexp]") {
  Operands const operands{HostNumbers{{3, 4}}, {{5}}, {{1000}}};
  std::vector<u64> results(2);
  CHECK(Exponentiator({}, true, 2).run(operands, results) == 2);
  CHECK(results == std::vector<u64>{243, 24});
  CHECK_THROWS_WITH(Exponentiator({}, true, 3).run(operands, results),
                    "a batch of powers differed from GMP's three times in a row");
}

}  // namespace cyclotome::modexp
