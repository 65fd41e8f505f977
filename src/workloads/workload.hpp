// One kind of `job:`, as the commands see it.
#pragma once

#include <memory>
#include <ostream>

#include "cluster/work.hpp"
#include "deck/value.hpp"
#include "store/results.hpp"

namespace cyclotome::workloads {

/// A campaign that a deck has described in full. It is made on rank 0 alone, and needs no device.
class Job : public cluster::Campaign {
 public:
  /// Equal for decks that give the same results, however they are written.
  [[nodiscard]] virtual std::string input_digest() const = 0;
  /// What will be done, a line to a step.
  [[nodiscard]] virtual std::vector<std::string> plan() const = 0;
  [[nodiscard]] virtual double device_bytes() const = 0;
  [[nodiscard]] virtual double disk_bytes() const = 0;

  /// What every rank's worker needs, beyond its tasks.
  [[nodiscard]] virtual cluster::Message worker_settings() const { return {}; }
  /// Whether an earlier run's tables have anything to lose.
  [[nodiscard]] virtual bool holds_work(store::Tables const& /*tables*/) const { return true; }
  /// Adds what is not a table. It runs beside the campaign, so may read only what never changes.
  virtual void complete(store::Results& /*results*/) const {}
};

struct SelfTest {
  std::string name;
  std::function<bool()> passes;
};

struct Benchmark {
  /// Runs the given number of repetitions, waits for them, and gives the amount of work done.
  using Run = std::function<double(std::uint64_t)>;

  std::string name;
  std::string size;
  std::string measure;  ///< what the amount counts
  std::function<Run()> prepare;
};

struct BenchmarkOptions {
  std::vector<std::uint32_t> exponents;  ///< in place of the usual ones
};

struct Workload {
  std::string_view name;
  deck::Names keys;  ///< of the deck, beyond those that every deck has
  std::unique_ptr<Job> (*read)(deck::Value const& root);
  cluster::Worker (*make_worker)(cluster::Message const& settings);
  void (*print)(std::filesystem::path const& output, store::Results const& results,
                std::string const& format, std::ostream& out);
  std::vector<SelfTest> (*self_tests)();
  std::vector<Benchmark> (*benchmarks)(BenchmarkOptions const& options);
};

std::vector<Workload> const& all();

/// Throws InputError if there is none of that name.
Workload const& named(std::string_view name);

}  // namespace cyclotome::workloads
