#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/ranks.hpp"
#include "cluster/log.hpp"
#include "workloads/workload.hpp"

namespace cyclotome::cli {
namespace {

/// Whether it passed on every rank, as rank 0 sees it.
bool run_everywhere(workloads::SelfTest const& test, cluster::World const& world,
                    std::vector<cluster::RankName> const& names) {
  std::vector<cluster::Message> const outcomes = world.gather(test.passes());
  bool passed = true;
  for (std::size_t rank = 0; rank < outcomes.size(); ++rank) {
    if (outcomes[rank]) continue;
    cluster::log_error(
        fmt::format("{} gave a wrong answer on {}", test.name, names[rank].full(rank)));
    passed = false;
  }
  if (passed && world.rank() == 0) cluster::log_info(test.name + ": ok");
  return passed;
}

}  // namespace

int selftest() {
  cluster::World const world;
  return with_device(world, [&] {
    std::vector<cluster::RankName> const names = introduce_ranks(world);
    bool passed = true;
    for (workloads::Workload const& workload : workloads::all()) {
      for (workloads::SelfTest const& test : workload.self_tests())
        passed &= run_everywhere(test, world, names);
    }
    if (passed && world.rank() == 0) cluster::log_info("all self-tests passed");
    return world.broadcast(passed ? kFinished : kFailed).get<int>();
  });
}

}  // namespace cyclotome::cli
