#include "cyclotome/mersenne/trial_factoring.hpp"

#include <random>

#include "test.hpp"

namespace cyclotome::mersenne {
namespace {

std::vector<u128> by_brute_force(FactorWindow const& window) {
  std::vector<u128> divisors;
  for (u128 k = window.first_k; k <= window.last_k; ++k) {
    mpz_class power = 2;
    mpz_powm_ui(power.get_mpz_t(), power.get_mpz_t(), window.exponent,
                to_mpz(window.candidate(k)).get_mpz_t());
    if (power == 1) divisors.push_back(window.candidate(k));
  }
  return divisors;
}

bool finds(TrialFactorer& factorer, FactorWindow const& window, u128 divisor) {
  return std::ranges::count(factorer.divisors({&window, 1}).front(), divisor) == 1;
}

}  // namespace

TEST_CASE("Every known factor is found", "[factoring]") {
  TrialFactorer factorer(GENERATE(true, false));
  std::mt19937_64 random(1);
  for (auto const& row : test::vectors("mersenne/known_factors.csv")) {
    CAPTURE(row[0], row[1]);
    auto const exponent = static_cast<u32>(std::stoul(row[0]));
    u128 const factor = to_u128(mpz_class(row[1]));
    u128 const k = factor / 2 / exponent;
    FactorWindow const around{exponent, k - random() % std::min<u128>(k, 1 << (random() % 24)),
                              k + random() % 1000};
    CHECK(finds(factorer, around.within(std::stoi(row[2]) - 1, std::stoi(row[2])), factor));
  }
}

TEST_CASE("Small exponents give exactly the divisors that brute force does", "[factoring]") {
  std::vector<FactorWindow> windows;
  for (mpz_class p = 2; p < 1000; mpz_nextprime(p.get_mpz_t(), p.get_mpz_t())) {
    windows.push_back(FactorWindow::of_bits(p.get_ui(), 1, 23));
  }
  auto const found = TrialFactorer(GENERATE(true, false)).divisors(windows);
  for (std::size_t i = 0; i < windows.size(); ++i) {
    CAPTURE(windows[i].exponent);
    CHECK((found[i] == by_brute_force(windows[i])));
  }
  CHECK((found[4] == std::vector<u128>{23, 89}));  // and not 2047
}

TEST_CASE("A factor is found at either end of a window, in every scheme of classes",
          "[factoring]") {
  constexpr u32 kExponent = 51027377;
  constexpr u128 kK = 762832516479103;
  u128 const factor = 2 * kK * kExponent + 1;
  TrialFactorer factorer(true);
  for (u128 const size : {1, 2, 4621, 700'000, 3'200'000, 16'000'000, 111'000'000, 303'000'000}) {
    CAPTURE(static_cast<u64>(size));
    CHECK(finds(factorer, {kExponent, kK - size + 1, kK}, factor));
    CHECK(finds(factorer, {kExponent, kK, kK + size - 1}, factor));
    CHECK_FALSE(finds(factorer, {kExponent, kK - size, kK - 1}, factor));
  }
}

TEST_CASE("A window with more hits than expected loses none", "[factoring]") {
  FactorWindow const window{397, 1, 300'000};
  std::vector<u128> const expected = by_brute_force(window);
  REQUIRE(expected.size() >= 7);
  CHECK((TrialFactorer(true).divisors({&window, 1}).front() == expected));
}

TEST_CASE("A composite divisor is found, and split", "[factoring]") {
  constexpr u32 kExponent = 3321928619;
  mpz_class const composite("38814612911305349835664385407");
  u128 const k = to_u128(composite) / 2 / kExponent;
  TrialFactorer factorer(true);
  CHECK(finds(factorer, {kExponent, k - 1000000, k + 1000000}, to_u128(composite)));
  std::vector<mpz_class> const primes = prime_factors(kExponent, composite);
  REQUIRE(primes.size() == 2);
  CHECK(primes[0] * primes[1] == composite);
  CHECK(prime_factors(29, 536870911) == std::vector<mpz_class>{233, 1103, 2089});
  CHECK(prime_factors(67, (mpz_class(1) << 67) - 1) ==
        std::vector<mpz_class>{193707721, 761838257287});
}

TEST_CASE("Candidates end at 96 bits", "[factoring]") {
  FactorWindow window = FactorWindow::of_bits(4294967291, 95, 96);
  window.first_k = window.last_k - 1000;
  TrialFactorer factorer(true);
  CHECK((factorer.divisors({&window, 1}).front() == by_brute_force(window)));
  ++window.last_k;
  CHECK_THROWS_AS(factorer.divisors({&window, 1}), std::invalid_argument);
}

}  // namespace cyclotome::mersenne
