// A job without end, in which the rank named on the command line throws on its third unit.
#include <iostream>
#include <thread>

#include "cluster/runner.hpp"

namespace {

using namespace cyclotome;

class Endless final : public cluster::Campaign {
 public:
  void restore(store::Tables const& /*tables*/) override {}
  void start(int /*ranks*/) override {}
  std::optional<cluster::Unit> next_unit() override { return cluster::Unit{true, 1, "units", 1}; }
  void record(cluster::Unit const& /*unit*/, cluster::Message const& /*result*/) override {}
  [[nodiscard]] cluster::Outlook outlook() const override { return {1, "endless"}; }
  [[nodiscard]] store::Tables tables() const override { return {}; }
};

}  // namespace

int main(int /*argc*/, char** argv) try {
  cluster::World const world;
  int const victim = std::stoi(argv[1]);
  int units = 0;
  auto const worker = [&](cluster::Message const& task,
                          cluster::ProgressListener const& /*progress*/) {
    // The others stay deep in a unit, rank 0 too.
    if (world.rank() != victim) std::this_thread::sleep_for(std::chrono::hours(1));
    if (++units == 3) throw std::runtime_error("the device broke");
    return task;
  };
  if (world.rank() == 0) {
    Endless campaign;
    auto const save = [&](cluster::Snapshot const& snapshot) {
      std::cout << "saved " << snapshot.ranks[victim].units << " units" << std::endl;
    };
    cluster::lead(world, worker, {campaign, {"first", "second", "third"}, 600, save});
  } else {
    cluster::follow(world, worker);
  }
} catch (std::exception const& error) {
  std::cerr << error.what();
  return 3;
}
