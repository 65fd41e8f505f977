#include "workloads/mersenne/coverage.hpp"

#include <random>
#include <set>

#include "test.hpp"

namespace cyclotome::workloads::mersenne_job {

TEST_CASE("The gaps are exactly the k not tried, across saves and whole levels", "[factoring]") {
  using mersenne::FactorWindow;
  constexpr u32 kExponent = 127;
  FactorWindow const all = FactorWindow::of_bits(kExponent, 1, 16);
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    Coverage coverage;
    coverage.include({89, kExponent, 521});
    coverage.add({89, 1, 1000});
    coverage.add({521, 1, 1000});
    std::set<u128> untried;
    for (u128 k = all.first_k; k <= all.last_k; ++k) untried.insert(k);
    for (int step = 0; step < 20; ++step) {
      int const from_bits = 7 + static_cast<int>(random() % 9);
      u128 const first = 1 + random() % 250;
      bool const is_level = random() % 4 == 0;
      FactorWindow const window = is_level
                                      ? FactorWindow::of_bits(kExponent, from_bits, from_bits + 1)
                                      : FactorWindow{kExponent, first, first + random() % 20};
      coverage.add(window);
      if (is_level) coverage.join_levels(kExponent, from_bits, from_bits + 1);
      for (u128 k = window.first_k; k <= window.last_k; ++k) untried.erase(k);

      store::Tables tables;
      coverage.write(tables);
      coverage = {};
      coverage.read(tables);
      std::set<u128> in_gaps;
      for (FactorWindow const& gap : coverage.gaps(all)) {
        for (u128 k = gap.first_k; k <= gap.last_k; ++k) in_gaps.insert(k);
      }
      REQUIRE((in_gaps == untried));
    }
  }
}

}  // namespace cyclotome::workloads::mersenne_job
