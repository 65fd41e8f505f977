#include "field/samples.hpp"
#include "test.hpp"

namespace cyclotome::field {

TEMPLATE_TEST_CASE("GF(q^2) follows its definition", "[field]", M31, M61) {
  using Plain = test::Plain<TestType>;
  using Z = Complex<TestType>;
  std::mt19937_64 random(1);
  auto const draw = [&] {
    return Z{test::sample<TestType>(random), test::sample<TestType>(random)};
  };
  Plain const minus_one{Plain::kPrime - 1, 0};
  for (int round = 0; round < 100000; ++round) {
    Z const a = draw();
    Z const b = draw();
    Z const c = draw();
    Z const d = draw();
    REQUIRE(Plain::of(a * b) == Plain::of(a) * Plain::of(b));
    REQUIRE(Plain::of(squared(a)) == Plain::of(a) * Plain::of(a));
    REQUIRE(Plain::of(reduced(a + b + c + d)) ==
            Plain::of(a) + Plain::of(b) + Plain::of(c) + Plain::of(d));
    REQUIRE(Plain::of(reduced(-a - b)) == (Plain::of(a) + Plain::of(b)) * minus_one);

    int const shift = round % (TestType::kBits + 1);
    REQUIRE(rotated(a.re, shift).bits % Plain::kPrime ==
            (u128{a.re.bits} << shift) % Plain::kPrime);
    REQUIRE(u128{quartered(a.re).bits} * 4 % Plain::kPrime == a.re.bits % Plain::kPrime);

    i64 const digit = static_cast<i64>(random()) >> (3 + round % 60);
    auto const prime = static_cast<i64>(TestType::kPrime);
    REQUIRE(static_cast<i64>(TestType::of(digit).bits) % prime == (digit % prime + prime) % prime);
  }
}

TEST_CASE("A GPU's form of M61's products agrees with the definition", "[field]") {
  constexpr u128 kPrime = M61::kPrime;
  std::mt19937_64 random(2);
  for (int round = 0; round < 100000; ++round) {
    M61 const a = test::sample<M61>(random);
    M61 const b = test::sample<M61>(random);
    M61 const c = test::sample<M61>(random);
    M61 const d{(2 * M61::kPrime) - test::sample<M61>(random).bits};
    u64 const sum = M61::sum_of_products<2>({a, c}, {b, d}).bits;
    REQUIRE(sum <= kPrime + 7);
    REQUIRE(sum % kPrime == (u128{a.bits} * b.bits + u128{c.bits} * d.bits) % kPrime);
    REQUIRE(M61::sum_of_products<1>({a}, {b}).bits % kPrime == u128{a.bits} * b.bits % kPrime);
  }
}

TEMPLATE_TEST_CASE("Roots have their order, and mirrors are conjugates", "[field]", M31, M61) {
  using Plain = test::Plain<TestType>;
  for (u64 const order : {u64{72}, u64{9} << 20, u64{3} << 24, u64{1} << 32}) {
    Complex<TestType> const root = Roots<TestType>::root(order, 1);
    CHECK(Plain::of(power(root, order / 2)) == Plain{Plain::kPrime - 1, 0});
    CHECK_FALSE(Plain::of(power(root, order / 3)) == Plain{1, 0});
    CHECK(Plain::of(power(root, Roots<TestType>::mirror(order, 1))) ==
          Plain::of({root.re, reduced(-root.im)}));
  }
}

TEST_CASE("Complex roots are right to the last bit", "[field]") {
  constexpr int kOrder = 15 << 12;
  RootTable<double> const roots(kOrder);
  for (int k = -kOrder; k < kOrder; k += 7) {
    long double const angle = -2 * std::numbers::pi_v<long double> * k / kOrder;
    REQUIRE(std::abs(roots(k).re - std::cos(angle)) < 0x1.1p-54);
    REQUIRE(std::abs(roots(k).im - std::sin(angle)) < 0x1.1p-54);
  }
}

}  // namespace cyclotome::field
