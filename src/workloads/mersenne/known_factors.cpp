#include "workloads/mersenne/known_factors.hpp"

#include <algorithm>

namespace cyclotome::workloads::mersenne_job {

bool finds_known_factors(mersenne::TrialFactorer& factorer) {
  struct Known {
    u32 exponent;
    u128 k;
  };
  constexpr Known kKnown[] = {{200731, 2614221933},
                              {200017, 85846303143},
                              {55003129, 160638687327},
                              {51027377, 762832516479103},
                              {51640507, 19158377957052480},
                              {53097391, 1660470362901298004},
                              {86895329, u128{16746042453474796405U} * 10 + 6}};
  return std::ranges::all_of(kKnown, [&](Known const& known) {
    mersenne::FactorWindow const window{known.exponent, known.k - 1'000'000, known.k + 1'000'000};
    return factorer.divisors({&window, 1}).front() == std::vector<u128>{window.candidate(known.k)};
  });
}

}  // namespace cyclotome::workloads::mersenne_job
