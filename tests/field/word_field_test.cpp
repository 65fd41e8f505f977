// Run-time fields, the lazy butterflies over them and FP64's digits, against GMP and u128.
#include "cyclotome/field/word_field.hpp"

#include <random>

#include "cyclotome/field/double_digits.hpp"
#include "ntt/rings.hpp"
#include "test.hpp"

namespace cyclotome::field {
namespace {

mpz_class as_mpz(u128 value) { return to_mpz(Limbs<u64, 2>::of(value)); }

/// Up to `largest`, and half of the time near an end, a multiple of the modulus or a word's border.
u128 edgy(std::mt19937_64& random, u128 modulus, u128 largest) {
  u128 const marks[] = {0,           largest,     modulus,
                        2 * modulus, 3 * modulus, u128{1} << 32 * (random() % 4)};
  u128 const value =
      random() % 2 == 0 ? marks[random() % 6] + random() % 5 - 2 : u128{random()} << 64 | random();
  return value <= largest ? value : value % (largest + 1);
}

/// `largest` bounds what the ring's butterflies take and give.
template <class Ring>
void check_butterflies(Ring const& ring, u128 modulus, u128 largest) {
  using Element = Ring::Element;
  mpz_class const m = as_mpz(modulus);
  WordField<Element> const field(m);
  std::mt19937_64 random(1);
  for (int round = 0; round < 20000; ++round) {
    auto a = static_cast<Element>(edgy(random, modulus, largest));
    auto b = static_cast<Element>(edgy(random, modulus, largest));
    // The twiddle's stored form is what meets the carries.
    auto const w = static_cast<Element>(edgy(random, modulus, modulus - 1));
    mpz_class const first = as_mpz(a);
    mpz_class const product = as_mpz(b) * as_mpz(field.times(1, w)) % m;
    CAPTURE(m, first, product);
    REQUIRE(as_mpz(ring.reduced(ring.times(b, w))) == product);
    ring.butterfly(a, b, w);
    REQUIRE((a <= largest && b <= largest));
    REQUIRE(as_mpz(ring.reduced(a)) == (first + product) % m);
    REQUIRE(as_mpz(ring.reduced(b)) == (first + m - product) % m);
  }
}

}  // namespace

TEMPLATE_TEST_CASE("A run-time field keeps the laws, and equals GMP", "[field]", u32, u64, u128) {
  constexpr int kBits = 8 * sizeof(TestType);
  std::mt19937_64 random(kBits);
  for (int round = 0; round < 20000; ++round) {
    u128 const top = ~u128{0} >> (128 - (round % 2 == 0 ? kBits : 2 + round / 2 % (kBits - 1)));
    u128 const modulus = (top - edgy(random, 0, top / 2)) | 1;
    mpz_class const m = as_mpz(modulus);
    WordField<TestType> const field(m);
    auto const draw = [&] { return static_cast<TestType>(edgy(random, modulus, modulus - 1)); };
    auto const times = [&](TestType x, TestType y) {
      return field.times(x, field.scalar(as_mpz(y)));
    };
    TestType const a = draw();
    TestType const b = draw();
    TestType const c = draw();
    CAPTURE(m, as_mpz(a), as_mpz(b), as_mpz(c));
    REQUIRE(as_mpz(field.add(a, b)) == (as_mpz(a) + as_mpz(b)) % m);
    REQUIRE(as_mpz(times(a, b)) == as_mpz(a) * as_mpz(b) % m);
    REQUIRE((field.add(field.subtract(a, b), b) == a));
    REQUIRE((times(times(a, b), c) == times(a, times(c, b))));
    REQUIRE((times(field.add(a, b), c) == field.add(times(a, c), times(b, c))));
  }
}

TEST_CASE("Lazy butterflies are right at the ends of their ranges", "[field]") {
  using namespace ntt;  // NOLINT(google-build-using-namespace)
  for (u32 const m : {3U, 0x7fe01001U, 0x7fffffffU})
    check_butterflies(Ring31{WordField<u32>(m)}, m, m - 1);
  for (u64 const m : {u64{3}, (u64{1} << 32) + 15, (u64{1} << 62) - 57})
    check_butterflies(Ring62{LaneField64(m)}, m, 4 * m - 1);
  check_butterflies(GoldilocksRing<u32>{}, kGoldilocks, ~u64{0});
  check_butterflies(GoldilocksRing<u64>{}, kGoldilocks, ~u64{0});
  check_butterflies(StrictRing<u64, LaneField64>{LaneField64(~u64{58})}, ~u64{58}, ~u64{59});
}

TEST_CASE("A product of digits in FP64 is exact", "[field]") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 100000; ++round) {
    auto const a = static_cast<u64>(edgy(random, u64{1} << 50, kDigitMask));
    auto const b = static_cast<u64>(edgy(random, u64{1} << 50, kDigitMask));
    DigitProduct const product = digit_product(digit_to_double(a), digit_to_double(b));
    CAPTURE(a, b);
    REQUIRE(((u128{product.high - DigitProduct::kHighBias} << kDigitBits) +
                 static_cast<i64>(product.low - DigitProduct::kLowBias) ==
             u128{a} * b));
  }
}

}  // namespace cyclotome::field
