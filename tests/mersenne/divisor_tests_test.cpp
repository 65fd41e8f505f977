#include "mersenne/divisor_tests.hpp"

#include <memory>
#include <random>

#include "cyclotome/mersenne/trial_factoring.hpp"
#include "test.hpp"

namespace cyclotome::mersenne {
namespace {

template <class Test>
bool divides(u32 exponent, u128 q, u64 step, int index) {
  u128 const first = q - u128{step} * index;
  Ladder const ladder = Test::ladder(exponent, bit_length(first));
  auto const test = std::make_unique<Test>(first, step, ladder);
  Lane const lane{0, 0};
  test->start(lane, index);
  for (int bit = ladder.steps - 1; bit >= 0; --bit) {
    (ladder.doublings >> bit & 1) != 0 ? test->template square<true>(lane)
                                       : test->template square<false>(lane);
  }
  return test->divides(lane);
}

/// A prime q divides 2^e - 1 whenever q - 1 divides e, but e has only 32 bits. So these q are
/// products of small primes, with e a multiple of the order of 2. Any slip in a ladder then loses
/// the 1.
template <class Test>
void check_sizes(int from_bits, int to_bits) {
  constexpr u32 kPeriod = 720720;
  std::vector<u32> primes;
  for (u32 d = 2; d <= kPeriod; d += 2) {
    if (kPeriod % d == 0 && mpz_probab_prime_p(mpz_class(d + 1).get_mpz_t(), 1) != 0)
      primes.push_back(d + 1);
  }
  std::mt19937_64 random(to_bits);
  for (int round = 0; round < 20000;) {
    int const bits = round % 2 == 0
                         ? to_bits
                         : from_bits + 1 + static_cast<int>(random() % (to_bits - from_bits));
    std::shuffle(primes.begin(), primes.end(), random);
    u128 q = 1;
    for (u32 const prime : primes) q *= bit_length(q * prime) <= bits ? prime : 1;
    int const index = static_cast<int>(random() % (1 << 18));
    u64 const step = 2 * (random() % static_cast<u64>(std::min<u128>((q >> 22) + 1, u64{1} << 45)));
    if (bit_length(q - u128{step} * index) <= from_bits || q == 1) continue;
    auto const exponent = static_cast<u32>(kPeriod * (1 + random() % 5900));
    CAPTURE(to_mpz(q), exponent, step, index);
    REQUIRE(divides<Test>(exponent, q, step, index));
    REQUIRE_FALSE(divides<Test>(exponent + 1, q, step, index));
    ++round;
  }
}

}  // namespace

TEST_CASE("Each divisor test is exact over its whole range", "[factoring]") {
  check_sizes<SingleDoubleTest>(1, 50);
  check_sizes<SplitDoubleTest>(55, 77);
  check_sizes<MixedTest>(50, 51);
  check_sizes<MixedTest>(50, 82);
  check_sizes<MontgomeryTest<field::Montgomery<u32, 2>, true>>(1, 60);
  check_sizes<MontgomeryTest<field::Montgomery<u64, 1>, true>>(1, 60);
  check_sizes<MontgomeryTest<field::Montgomery<u32, 3>, true>>(60, 92);
  check_sizes<MontgomeryTest<field::Montgomery<u32, 3>, false>>(92, 96);
  check_sizes<MontgomeryTest<field::Montgomery<u64, 2>, true>>(60, 96);
}

TEST_CASE("The mixed test is exact for short ladders, and at the ends of its range",
          "[factoring]") {
  for (int bits = 51; bits <= 82; ++bits) {
    // The order of 2 is `bits` for the first, and twice one less for the second.
    for (auto const& [q, order] :
         {std::pair{(u128{1} << bits) - 1, bits}, {(u128{1} << (bits - 1)) + 1, 2 * bits - 2}}) {
      for (u32 exponent = 2; exponent < 3000; ++exponent) {
        CAPTURE(to_mpz(q), exponent);
        REQUIRE(divides<MixedTest>(exponent, q, 0, 0) == (exponent % order == 0));
      }
    }
  }
}

}  // namespace cyclotome::mersenne
