#include "cyclotome/mersenne/pm1.hpp"

#include <algorithm>
#include <set>

#include "mersenne/mishaps.hpp"
#include "test.hpp"

namespace cyclotome::mersenne {
namespace {

constexpr double kAmpleBytes = 3e8;

bool found(Pm1Result const& result, mpz_class const& factor) {
  return std::ranges::count(result.factors, factor) == 1;
}

/// The rows that suit a CPU, straight through and stopped about so many times.
void check_published_factors(int stops) {
  int count = 0;
  for (auto const& row : test::vectors("mersenne/pm1.csv")) {
    Pm1Request request{static_cast<u32>(std::stoul(row[0])),
                       ++count % 2 == 0 ? Transform::ntt : Transform::fp64,
                       {std::stoull(row[1]), std::stoull(row[2])},
                       kAmpleBytes};
    double const products = pm1_cost(request.bounds, 100);
    if (request.exponent > 2'000'000) continue;
    CAPTURE(request.exponent);
    auto const search = [&](Context const& context) { return pm1(request, context); };
    auto const stride = static_cast<u64>(products / stops);
    for (Pm1Result const& result : {search({}), test::stopping_at_every_pause(stride, search)}) {
      CHECK(found(result, mpz_class(row[3])));
      CHECK(result.stage == std::stoi(row[4]));
      CHECK(result.errors.total() == 0);
    }
  }
}

/// Whether the definition promises that the stages up to `bounds` find the prime q.
bool is_promised(u64 q, u32 exponent, Bounds const& bounds) {
  u64 k = q / (2 * exponent);
  int large = 0;
  for (u64 prime = 2; k > 1 && prime <= std::max(bounds.b1, bounds.b2); ++prime) {
    u64 power = 1;
    for (; k % prime == 0; k /= prime) power *= prime;
    if (power > bounds.b1) large += power == prime ? 1 : 2;
  }
  return k == 1 && large <= 1;
}

}  // namespace

TEST_CASE("Published P-1 factors", "[pm1]") { check_published_factors(10); }
TEST_CASE("Published P-1 factors, stopped often", "[pm1][long]") { check_published_factors(100); }

TEST_CASE("The second stage misses no prime, whatever its memory", "[pm1]") {
  // 2^4621 - 1 has this factor, whose k ends in the prime 2843.
  mpz_class const factor = 239456216180761;
  for (double const operands : {0, 5, 7, 12, 30, 100, 1000}) {
    for (Bounds const bounds : {Bounds{1000, 2843}, {1000, 9000}, {2842, 2843}, {2790, 30000}}) {
      CAPTURE(operands, bounds.b1, bounds.b2);
      Pm1Result const result =
          pm1({4621, Transform::direct, bounds, operands * operand_bytes(4621, Transform::direct)});
      CHECK(found(result, factor));
      CHECK(result.stage == 2);
    }
  }
  CHECK(pm1({4621, Transform::direct, {1000, 1000}, kAmpleBytes}).factors.empty());
  CHECK(pm1({4621, Transform::direct, {1000, 9000}, kAmpleBytes, 1, 5000}).factors.empty());
  CHECK(pm1({4621, Transform::direct, {1000, 9000}, kAmpleBytes, factor}).factors.empty());
}

TEST_CASE("P-1 resumes from every product, as its memory shrinks", "[pm1]") {
  Pm1Request request{4621, Transform::direct, {1000, 2843}, 1e5};
  int starts = 0;
  Pm1Result const result = test::stopping_at_every_pause(1, [&](Context context) {
    context.stretch = 500;
    if (context.resume.integers.contains("second.covered")) request.table_bytes *= 0.98;
    ++starts;
    return pm1(request, context);
  });
  CHECK(starts > 1700);
  CHECK(found(result, 239456216180761));
}

TEST_CASE("Finds are primes, all that are promised, and never the whole number", "[pm1]") {
  Bounds const bounds = GENERATE(Bounds{3, 50}, Bounds{12, 400}, Bounds{200, 200}, Bounds{3000, 0});
  for (u32 const exponent : {2, 3, 5, 7, 11, 13, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61}) {
    CAPTURE(exponent, bounds.b1, bounds.b2);
    Pm1Result const result = pm1({exponent, Transform::direct, bounds, kAmpleBytes});
    u64 const number = (u64{1} << exponent) - 1;
    std::set<u64> primes;
    u64 rest = number;
    for (u64 q = 2 * exponent + 1; q < 1 << 26 && q * q <= rest; q += 2 * exponent) {
      for (; rest % q == 0; rest /= q) primes.insert(q);
    }
    if (rest != number) primes.insert(rest);
    for (mpz_class const& factor : result.factors) CHECK(primes.contains(factor.get_ui()));
    for (u64 const q : primes) {
      if (is_promised(q, exponent, {bounds.b1, result.stage == 2 ? bounds.b2 : 0}))
        CHECK(found(result, q));
    }
  }
}

TEST_CASE("A bit flipped in the first stage is caught and rolled back", "[pm1]") {
  for (int victim = 0; victim < 1000; victim += 37) {
    CAPTURE(victim);
    Pm1Result const result = pm1({5689, Transform::direct, {647, 647}, kAmpleBytes},
                                 test::faulty([=](int number) { return number == victim; }, 400));
    CHECK(result.errors.gerbicz == 1);
    CHECK(found(result, 919724609777));
  }
}

TEST_CASE("A second stage whose product is wiped starts again", "[pm1]") {
  int warnings = 0;
  for (int victim = 170; victim < 200; ++victim) {
    Context context = test::faulty([=](int number) { return number == victim; }, 400, true);
    context.on_warning = [&](std::string const& /*text*/) { ++warnings; };
    int const before = warnings;
    Pm1Result const result = pm1({20483, Transform::direct, {30, 300}, kAmpleBytes}, context);
    if (warnings > before) CHECK(found(result, 167182247));
  }
  CHECK(warnings > 0);
}

TEST_CASE("The second stage costs what its model says", "[pm1]") {
  Bounds const bounds{20'000, 1'000'000};
  for (double const operands : {8, 50, 800}) {
    double products = 0;
    pm1({1277, Transform::direct, bounds, operands * operand_bytes(1277, Transform::direct)},
        test::counting(products));
    CAPTURE(operands, products);
    CHECK(std::abs(products / pm1_cost(bounds, operands) - 1) < 0.1);
  }
}

TEST_CASE("The chance of a factor is that of GIMPS's model", "[pm1]") {
  CHECK(std::abs(pm1_chance(140'000'000, 77, {500'000, 15'000'000}) - 0.032) < 0.0015);
  CHECK(std::abs(pm1_chance(140'000'000, 77, {1'000'000, 30'000'000}) - 0.040) < 0.0015);
  CHECK(std::abs(pm1_chance(140'000'000, 77, {2'000'000, 40'000'000}) - 0.046) < 0.0015);
}

}  // namespace cyclotome::mersenne
