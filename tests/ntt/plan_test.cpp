#include "cyclotome/ntt/plan.hpp"

#include <numeric>

#include "curve/oracle.hpp"
#include "cyclotome/device/capacity.hpp"
#include "ntt/orders.hpp"

namespace cyclotome::ntt {

using curve::Fr;
using curve::G1;
using test::kR;
using test::Lines;

TEST_CASE("Transforms of points equal their definition", "[plan]") {
  gmp_randclass random(gmp_randinit_default);
  for (u64 length = 1; length <= 128; length *= 2) {
    // A random row; and while that is cheap a constant one and a zero one, for P + P and P - P.
    std::vector<mpz_class> logs(length <= 8 ? 3 * length : length);
    for (u64 i = 0; i < std::min(2 * length, logs.size()); ++i)
      logs[i] = i < length ? random.get_z_range(kR) : mpz_class(3);
    Lines const coefficients = test::lines_of<G1>(logs);
    for (int const shift : {1, 5}) {
      mpz_class const root = field::power_modulo(7, (kR - 1) / length, kR);
      std::vector<mpz_class> sums(logs.size());
      for (u64 j = 0; j < sums.size(); ++j) {
        mpz_class const x = shift * field::power_modulo(root, j, kR);
        for (u64 i = length; i-- > 0;) sums[j] = (sums[j] * x + logs[j - j % length + i]) % kR;
      }
      Lines const natural = test::lines_of<G1>(sums);
      for (Order const order : {Order::natural, Order::bit_reversed}) {
        for (Backend const backend : {Backend::staged, Backend::reference}) {
          CAPTURE(length, shift, order, backend);
          Plan<G1> const plan({}, Domain::cyclic(kR, length, 7).coset(shift), backend);
          auto const rows = test::parsed<G1>(coefficients);
          plan.forward(rows, order);
          CHECK(test::lines(rows) == test::in_order(natural, length, order));
          plan.inverse(rows, order);
          CHECK(test::lines(rows) == coefficients);
        }
      }
    }
  }
}

TEST_CASE("Longer transforms of points are right where sampled", "[long_plan]") {
  gmp_randclass random(gmp_randinit_default);
  for (u64 length = 256; length <= 1 << 14; length *= 2) {
    std::vector<Fr> logs(length);
    for (Fr& log : logs) log = test::element<Fr>(random.get_z_range(kR));
    auto const rows = curve::to_jacobian({}, curve::generator_multiples({}, test::on_device(logs)));
    Lines const coefficients = test::lines(rows);
    Order const order = length % 3 == 1 ? Order::natural : Order::bit_reversed;
    Plan<G1> const plan({}, Domain::cyclic(kR, length, 7).coset(5));
    plan.forward(rows, order);
    Lines const values = test::lines(rows);
    for (u64 const j : {length / 3, length - 2}) {
      mpz_class const x = 5 * field::power_modulo(7, (kR - 1) / length * j, kR);
      mpz_class sum;
      for (u64 i = length; i-- > 0;) sum = (sum * x + test::number(logs[i])) % kR;
      CHECK(values[test::place_of(j, length, order)] == test::lines_of<G1>({sum})[0]);
    }
    plan.inverse(rows, order);
    CHECK((test::lines(rows) == coefficients));
  }
}

// A plan alone takes far less memory than a job, and so reaches the longest lengths.
TEMPLATE_TEST_CASE("A ramp transforms to its closed form", "[long_plan]", u32, u64) {
  mpz_class const m = sizeof(TestType) == 4 ? 0xc0000001 : kGoldilocks;
  for (u64 length = 1 << 25; length <= kMaxLength; length *= 2) {
    if (static_cast<double>(length * sizeof(TestType)) * 10 > device::capacity_bytes()) break;
    std::vector<TestType> ramp(length);
    std::iota(ramp.begin(), ramp.end(), 0);
    auto const row = test::on_device(std::exchange(ramp, {}));
    Domain const domain = Domain::cyclic(m, length, find_generator(m));
    Plan<TestType>({}, domain).forward(row);
    // The sum of i * x^i is n / (x - 1), for an n-th root x other than 1.
    for (u64 j = 1; j < length; j += length / 1000 + j % 7) {
      mpz_class const value = device::download({}, device::Array<TestType>(row.data() + j, 1))[0];
      REQUIRE(value * (domain.power(domain.root(), j) + m - 1) % m == length);
    }
  }
}

TEMPLATE_TEST_CASE("Transforms equal FK20-CUDA's", "[plan]", Fr, G1) {
  std::string const name = std::is_same_v<TestType, Fr> ? "fr_fft512" : "g1_fft512";
  Lines const input = test::published(name + "_in.txt");
  Lines const output = test::published(name + "_out.txt");
  if (input.empty()) return;
  Plan<TestType> const plan({}, Domain::cyclic(kR, 512, 5));
  auto const after = [&](auto transform, Lines const& values) {
    auto const rows = test::parsed<TestType>(values);
    (plan.*transform)(rows, Order::natural);
    return test::lines(rows);
  };
  CHECK((after(&Plan<TestType>::forward, input) == output));
  CHECK((after(&Plan<TestType>::inverse, output) == input));
  CHECK((after(&Plan<TestType>::forward, test::corrupted(input)) != output));
  CHECK((after(&Plan<TestType>::inverse, test::corrupted(output)) != input));
}

TEST_CASE("The worked example modulo 17", "[plan]") {
  using Row = std::vector<u32>;
  Plan<u32> const plan({}, Domain::cyclic(17, 4, 3));
  auto const after = [](auto const& action) {
    auto const row = test::on_device(Row{1, 2, 3, 4});
    action(row);
    return device::download({}, row);
  };
  CHECK(after([&](auto const& row) { plan.forward(row); }) == Row{10, 6, 15, 7});
  CHECK(after([&](auto const& row) { plan.square(row); }) == Row{9, 11, 9, 3});
  CHECK(after([&](auto const& row) { plan.convolve(row, test::on_device(Row{5, 6, 7, 8})); }) ==
        Row{15, 0, 15, 9});
  CHECK(after([&](auto const& row) { plan.forward(row), plan.unscaled_inverse(row); }) ==
        Row{4, 8, 12, 16});
}

TEST_CASE("A stored twiddle times its inverse is R^2", "[plan]") {
  // R = 2^32 is 1 modulo 17, which would hide twiddles in ordinary form.
  for (auto const& [modulus, r_squared] : {std::pair<u64, u64>{17, 1}, {998244353, 932051910}}) {
    Plan<u32> const plan({}, Domain::cyclic(modulus, 16, 3));
    std::vector<u32> const forward = device::download({}, plan.twiddles(Direction::forward));
    std::vector<u32> const inverse = device::download({}, plan.twiddles(Direction::inverse));
    REQUIRE(forward.size() == 16);
    for (int i = 0; i < 16; ++i) CHECK(u64{forward[i]} * inverse[i] % modulus == r_squared);
  }
}

TEST_CASE("A plan keeps its twiddles, and its last copy frees them", "[plan]") {
  std::optional<Plan<u64>> plan(std::in_place, device::Space(), Domain::cyclic(kGoldilocks, 64, 7));
  std::optional<Plan<u64>> copy = plan;
  auto const twiddles = plan->twiddles(Direction::forward);
  copy->forward(test::on_device(std::vector<u64>(64)));
  CHECK(copy->twiddles(Direction::forward).data() == twiddles.data());
  plan.reset();
  CHECK(twiddles.use_count() == 2);
  copy.reset();
  CHECK(twiddles.use_count() == 1);
}

TEST_CASE("A plan refuses what does not fit it", "[plan]") {
  using std::invalid_argument;
  auto const three = test::on_device(std::vector<u32>(3));
  CHECK_THROWS_AS(Plan<u32>({}, Domain::cyclic(kGoldilocks, 4, 7)), invalid_argument);
  CHECK_THROWS_AS(Plan<G1>({}, Domain::cyclic(kR, 1, 7)).square({}), invalid_argument);
  CHECK_THROWS_AS(Plan<Fr>({}, Domain::cyclic(17, 4, 3)), invalid_argument);
  CHECK_THROWS_AS(Plan<u32>({}, Domain::cyclic(17, 2, 3)).forward(three), invalid_argument);
  CHECK_THROWS_AS(Plan<u32>({}, Domain::cyclic(7, 3, 3)).forward(three, Order::bit_reversed),
                  invalid_argument);
  CHECK_THROWS_AS(Plan<u32>({}, Domain::cyclic(17, 1, 3)).convolve(three, {}), invalid_argument);
}

}  // namespace cyclotome::ntt
