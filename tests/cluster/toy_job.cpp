// A job with no mathematics, for the runner's tests and for timing its scheduler.
//
//   toy_job count UNITS   units that do nothing
//   toy_job fail RANK     that rank throws, while rank 1 saves when told to and any others hang
#include <iostream>
#include <thread>

#include "cluster/runner.hpp"

namespace {

using namespace cyclotome;
using namespace std::chrono_literals;

class ToyCampaign final : public cluster::Campaign {
 public:
  ToyCampaign(int units, bool saves) : units_(units), saves_(saves) {}

  double start(int /*ranks*/) override { return 0; }
  std::optional<cluster::Unit> next_unit() override {
    if (issued_ == units_) return std::nullopt;
    // The first units go to the ranks in order.
    bool const has_checkpoint = saves_ && issued_ == 1;
    return cluster::Unit{issued_++, 1, "units", 1, "", {has_checkpoint ? "toy" : ""}};
  }
  void record(cluster::Unit const& unit, cluster::Message const& result) override {
    done_ += static_cast<int>(unit.task == result);
  }
  [[nodiscard]] cluster::Outlook outlook() const override {
    return {static_cast<double>(units_ - done_), std::to_string(done_) + " units done"};
  }
  [[nodiscard]] store::Tables tables() const override { return {}; }

 private:
  int units_;
  bool saves_;
  int issued_ = 0;
  int done_ = 0;
};

class ToyWorker final : public cluster::Worker {
 public:
  ToyWorker(int rank, int victim) : rank_(rank), victim_(victim) {}

  cluster::Message run(cluster::Message const& task, cluster::Overseer& overseer) override {
    if (victim_ < 0) return task;
    if (rank_ == victim_) {
      if (++units_ == 3) throw std::runtime_error("the device broke");
      return task;
    }
    if (rank_ != 1) std::this_thread::sleep_for(1h);
    while (!overseer.must_stop()) std::this_thread::sleep_for(1ms);
    std::this_thread::sleep_for(500ms);
    overseer.piece(0).save({{"answer", 42}});
    return {};
  }

 private:
  int rank_;
  int victim_;
  int units_ = 0;
};

}  // namespace

int main(int /*argc*/, char** argv) try {
  cluster::World const world;
  bool const fails = std::string_view(argv[1]) == "fail";
  int const number = std::stoi(argv[2]);
  ToyWorker worker(world.rank(), fails ? number : -1);
  ToyCampaign campaign(fails ? 100 : number, fails);
  cluster::Leadership const leadership{
      campaign,
      std::vector<cluster::RankName>(world.size(), {"node7", "GPU-1"}),
      {},
      [](cluster::Snapshot const& snapshot) {
        std::cout << (snapshot.complete ? "saved all\n" : "saved some\n") << std::flush;
      }};
  return run_campaign(world, worker, {"out", 600}, world.rank() == 0 ? &leadership : nullptr);
} catch (std::exception const& error) {
  std::cerr << error.what();
  return 3;
}
