// Run-time fields, the lazy butterflies over them and FP64's digits, against GMP and u128.
#include "cyclotome/field/word_field.hpp"

#include <random>

#include "cyclotome/field/double_digits.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "ntt/fr_ring.hpp"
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
    REQUIRE(as_mpz(ring.reduced(ring.times(b, ring.prepared(w)))) == product);
    // Two stages may follow an easing.
    a = ring.eased(a);
    Element const factor = ring.times(b, ring.prepared(w));
    ring.butterfly(a, b, factor);
    Element sum = b;
    Element difference = b;
    ring.butterfly(sum, difference, factor);
    REQUIRE(std::max({a, b, sum, difference}) <= largest);
    REQUIRE(as_mpz(ring.reduced(a)) == (first + product) % m);
    REQUIRE(as_mpz(ring.reduced(b)) == (first + m - product) % m);
    REQUIRE(as_mpz(ring.reduced(sum)) == first % m);
    REQUIRE(as_mpz(ring.reduced(difference)) == (first + 2 * (m - product)) % m);

    auto const small =
        static_cast<Element>(edgy(random, modulus, std::min(largest, 4 * modulus - 1)));
    a = 0;
    ring.butterfly(a, b, ring.times_one(small));
    REQUIRE(as_mpz(ring.reduced(a)) == as_mpz(small) % m);
    REQUIRE((as_mpz(ring.reduced(b)) + as_mpz(small)) % m == 0);
  }
}

/// Below r, with each word at an end of its range half of the time.
mpz_class edgy_scalar(std::mt19937_64& random) {
  mpz_class const r = ntt::bls12_381_r();
  if (random() % 8 == 0) return (r - 2 + random() % 5) % r;
  mpz_class value;
  for (int i = 0; i < 8; ++i)
    value = (value << 32) + static_cast<u32>(random() % 2 == 0 ? random() % 3 - 1 : random());
  return value < r ? value : (value & ((mpz_class(1) << 224) - 1)) + (((r >> 224) - 1) << 224);
}

/// The numbers stand for their Montgomery forms, which are what meets the carries.
template <int Parts>
void check_fr_butterflies() {
  using ntt::FrRing;
  using Spread = FrRing::Spread<Parts>;
  mpz_class const r = ntt::bls12_381_r();
  auto const form = [&](mpz_class const& number) {
    return std::bit_cast<curve::Fr>(to_limbs<FrRing::Words>(number % r));
  };
  auto const scaled = [&](mpz_class const& number, int exponent) -> mpz_class {
    return number * power_modulo(2, exponent, r) % r;
  };
  std::mt19937_64 random(Parts);
  for (int round = 0; round < 20000; ++round) {
    mpz_class const first = edgy_scalar(random);
    mpz_class const second = edgy_scalar(random);
    mpz_class const w = scaled(edgy_scalar(random), -Spread::exponent(round % Parts));
    CAPTURE(Parts, first, second, w);
    Spread spread;
    for (int part = 0; part < Parts; ++part)
      spread.factor[part] = form(scaled(w, Spread::exponent(part)));
    mpz_class const product = scaled(second * w, -256);
    curve::Fr a = form(first);
    curve::Fr b = FrRing::times(form(second), spread);
    REQUIRE((b == form(product)));
    FrRing::butterfly(a, b, form(second));
    REQUIRE((a == form(first + second) && b == form(first + r - second)));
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
  for (u64 const m : {(u64{1} << 33) + 17, (u64{1} << 34) - 41, (u64{1} << 59) + 131,
                      u64{0xfffffa000000001}, (u64{1} << 60) - 93}) {
    REQUIRE(Ring60::suits(m));
    check_butterflies(Ring60(m), m, (u64{1} << 63) + 6 * m - 1);
  }
  check_butterflies(GoldilocksRing<u32>{}, kGoldilocks, ~u64{0});
  check_butterflies(GoldilocksRing<u64>{}, kGoldilocks, ~u64{0});
  check_butterflies(StrictRing<u64, LaneField64>{LaneField64(~u64{58})}, ~u64{58}, ~u64{59});
}

TEST_CASE("Fr's butterfly in words of 32 bits equals GMP, with plain and spread twiddles",
          "[field]") {
  check_fr_butterflies<1>();
  check_fr_butterflies<3>();
  check_fr_butterflies<4>();
}

TEST_CASE("A product of digits in FP64 is exact", "[field]") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 100000; ++round) {
    // A balanced digit, by one that is doubled or has no sign.
    auto const a = static_cast<i64>(edgy(random, u64{1} << 50, 2 * kHalfDigit) - kHalfDigit);
    auto const b = static_cast<i64>(edgy(random, kHalfDigit, 4 * kHalfDigit) - 2 * kHalfDigit);
    DigitProduct const product = digit_product(static_cast<double>(a), static_cast<double>(b));
    CAPTURE(a, b);
    auto const wide = [](u64 value) { return static_cast<u128>(static_cast<i64>(value)); };
    REQUIRE(((wide(product.high - DigitProduct::kHighBias) << kDigitBits) +
                 wide(product.low - DigitProduct::kLowBias) ==
             wide(a) * wide(b)));
  }
}

}  // namespace cyclotome::field
