#include "curve/oracle.hpp"
#include "cyclotome/curve/circuit.hpp"
#include "cyclotome/curve/fixed_base.hpp"
#include "cyclotome/curve/glv.hpp"
#include "cyclotome/curve/self_check.hpp"

namespace cyclotome::curve {
namespace {

using test::element;
using test::kR;
using test::multiple;

/// Those at which the split of a scalar changes, and random ones.
std::vector<mpz_class> edge_scalars() {
  mpz_class const lambda = mpz_class(kCurveParameter) * kCurveParameter - 1;
  gmp_randclass random(gmp_randinit_default);
  std::vector<mpz_class> scalars;
  for (mpz_class const& centre : std::vector<mpz_class>{
           0, 16, lambda / 2, lambda, lambda * (lambda / 2), kR / 2, mpz_class(1) << 128,
           mpz_class(1) << 253, random.get_z_range(kR), random.get_z_range(kR)}) {
    for (int const offset : {-1, 0, 1}) {
      scalars.emplace_back((kR + centre + offset) % kR);
      scalars.emplace_back((2 * kR - centre - offset) % kR);
    }
  }
  return scalars;
}

/// The same point with another z.
G1 disguised(Affine const& point) {
  Fp const z = Fp::of(77);
  Affine const scaled = G1::of(point).rescaled(z);
  return {scaled.x, scaled.y, G1::of(point).z * z};
}

}  // namespace

TEST_CASE("Fp and Fr equal GMP in both limb widths", "[curve]") { CHECK(field_mismatches() == 0); }

TEST_CASE("Addition is right for infinity, P + P and P - P", "[curve]") {
  for (int a = -3; a <= 3; ++a) {
    for (int b = -3; b <= 3; ++b) {
      CAPTURE(a, b);
      G1 const first = disguised(multiple((kR + a) % kR));
      Affine const second = multiple((kR + b) % kR);
      Affine const sum = multiple((kR + a + b) % kR);
      CHECK((first + second).affine() == sum);
      CHECK((first + disguised(second).doubled() - G1::of(second)).affine() == sum);
      CHECK((first + disguised(second)).affine() == sum);
      CHECK((first == G1::of(second)) == (a == b));
    }
  }
}

TEST_CASE("GLV multiplication equals the schoolbook's", "[curve]") {
  for (mpz_class const& k : edge_scalars()) {
    CAPTURE(k);
    CHECK((disguised(multiple(5)) * element<Fr>(k)).affine() == multiple(5 * k % kR));
    CHECK((G1{} * element<Fr>(k)).is_infinity());
  }
}

TEST_CASE("A scalar's halves add up to it, in digits of any width", "[curve]") {
  gmp_randclass random(gmp_randinit_default);
  std::vector<mpz_class> scalars = edge_scalars();
  while (scalars.size() < 20000) scalars.emplace_back(random.get_z_range(kR));
  mpz_class const lambda = mpz_class(kCurveParameter) * kCurveParameter - 1;
  for (int width = 0; mpz_class const& k : scalars) {
    width = width % FixedBaseTable::kMaxWidth + 1;
    SplitScalar const split = SplitScalar::of(element<Fr>(k));
    mpz_class sum = 0;
    for (int window = 0; window * width < HalfScalar::kBits; ++window) {
      REQUIRE(std::abs(split.half[0].digit(window, width)) <= 1 << (width - 1));
      sum += (split.half[0].digit(window, width) + lambda * split.half[1].digit(window, width))
             << window * width;
    }
    REQUIRE((sum - k) % kR == 0);
  }
}

TEST_CASE("A table sums columns at every width", "[curve]") {
  // Repeated, opposite and infinite points make each special addition occur.
  std::vector<mpz_class> const logs{1, 2, 1, kR - 2, 0, 3};
  std::vector<mpz_class> scalars = edge_scalars();
  scalars.insert(scalars.end(), 6, 9);
  std::vector<Fr> elements;
  std::vector<mpz_class> sums(scalars.size() / 3);
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    elements.push_back(element<Fr>(scalars[i]));
    sums[i / 6 * 2 + i % 2] += scalars[i] * logs[i % 6];
  }
  test::Lines const expected = test::lines_of<G1>(sums);
  for (int width = 1; width <= FixedBaseTable::kMaxWidth; ++width) {
    CAPTURE(width);
    auto const out = device::uninitialized<G1>("sums", sums.size());
    FixedBaseTable({}, test::affine_points(test::lines_of<G1>(logs)), width)
        .sum_columns(test::on_device(elements), 2, out);
    CHECK(test::lines(out) == expected);
  }
}

TEST_CASE("A circuit is applied to every row", "[curve]") {
  Circuit circuit(3);
  Circuit::Wire const first = circuit.sum({{0, false, 1}, {1, true, 3}, {0}});
  Circuit::Wire const second = circuit.product(circuit.sum({{first}, {2}}), Fr::of(5));
  Circuit::Wire const third = circuit.product(circuit.sum({{second}, {first, true}}), -Fr::of(7));
  CircuitPlan const plan({}, circuit, {third, 0, first});
  std::vector<mpz_class> logs;
  std::vector<mpz_class> expected;
  // Among these rows are sums of infinities, of equal points and of opposite ones.
  for (int const a : {0, 8}) {
    for (int const b : {0, 3, 5}) {
      for (int const c : {0, 16, -16}) {
        int const sum = 3 * a - 8 * b;
        logs.insert(logs.end(), {a, b, kR + c});
        expected.insert(expected.end(), {kR - 7 * (5 * (sum + c) - sum), a, kR + sum});
      }
    }
  }
  Array<G1> const rows = test::parsed<G1>(test::lines_of<G1>(logs));
  plan.apply(rows);
  CHECK(test::lines(rows) == test::lines_of<G1>(expected));
  CHECK_THROWS_AS(plan.apply(Array<G1>(rows.data(), 4)), std::invalid_argument);
  CHECK_THROWS_AS(CircuitPlan({}, circuit, {first}), std::invalid_argument);
}

TEST_CASE("A table is no larger than its use repays, or than memory allows", "[curve]") {
  CHECK(FixedBaseTable::best_width(8192, 1, 80e9) <= 5);
  CHECK(FixedBaseTable::best_width(8192, 1e6, 80e9) == 16);
  CHECK(FixedBaseTable::best_width(8192, 1e6, 101e6) == 8);
}

TEST_CASE("Points compress as Ethereum's do, and bad ones are refused with the cause", "[curve]") {
  test::Lines const known{"c0" + std::string(94, '0'),
                          "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83f"
                          "f97a1aeffb3af00adb22c6bb",
                          "a572cbea904d67468808c8eb50a9450c9721db309128012543902d0ac358a62ae28f75bb"
                          "8f1c7c42c39a8c5529bf0f4e"};
  CHECK(test::lines_of<G1>({0, 1, 2}) == known);
  CHECK(test::lines(test::parsed<G1>(known)) == known);

  std::string pattern = "8123456789abcdef";
  for (int i = 0; i < 5; ++i) pattern += "0123456789abcdef";
  auto const cause = [&](std::string const& bad) {
    return test::error_of([&] { test::affine_points({known[1], bad}); });
  };
  CHECK(cause(std::string(96, '0')) == "point 1 has wrong flag bits");
  CHECK(cause("e0" + std::string(94, '0')) == "point 1 has wrong flag bits");
  CHECK(cause("c0" + std::string(93, '0') + "1") == "point 1 has wrong flag bits");
  CHECK(cause("9" + test::kP.get_str(16).substr(1)) == "point 1 has an x that is not below p");
  CHECK(cause(pattern.substr(0, 95) + "0") == "point 1 is not on the curve");
  CHECK(cause(pattern) == "point 1 is on the curve but not in G1");
  CHECK(cause("80" + std::string(94, '0')) == "point 1 is on the curve but not in G1");
}

}  // namespace cyclotome::curve
