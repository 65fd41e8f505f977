// One kind of `job:`, as the commands see it.
#pragma once

#include <memory>
#include <ostream>

#include "cluster/work.hpp"
#include "deck/value.hpp"
#include "store/results.hpp"

namespace cyclotome::workloads {

/// Where a deck's job is to run.
struct Setting {
  std::filesystem::path output;
  /// What an earlier run of this kind of job left there, or null. It lasts only for the reading.
  store::Results const* earlier = nullptr;
  std::optional<double> disk_limit;

  /// Throws InputError for a deck that would alter finished work.
  [[noreturn]] void refuse_change(std::string_view difference) const;
};

/// A campaign that a deck has described in full, with all that an earlier run has finished. It is
/// made on rank 0 alone, needs no device, and writes nothing.
class Job : public cluster::Campaign {
 public:
  /// If not, and the earlier run was complete, the folder is left as it is.
  [[nodiscard]] virtual bool has_work() const = 0;
  /// Of the work asked for, for the record.
  [[nodiscard]] virtual std::string input_digest() const = 0;
  /// What will be done, a line to a step.
  [[nodiscard]] virtual std::vector<std::string> plan() const = 0;
  [[nodiscard]] virtual double device_bytes() const = 0;
  [[nodiscard]] virtual double disk_bytes() const = 0;

  /// Removes what a kill left behind. It runs under the folder's lock, before any rank works.
  virtual void clear_leftovers() const {}
  /// Removes what had to outlive the last save of a finished run.
  virtual void tidy() const {}
  /// What every rank's worker needs, beyond its tasks.
  [[nodiscard]] virtual cluster::Message worker_settings() const { return {}; }
  /// Adds what is not a table. It runs beside the campaign, so may read only what never changes.
  virtual void complete(store::Results& /*results*/) const {}
};

/// A count that `status` shows.
struct Tally {
  std::string key;  ///< in JSON
  std::string words;
  std::uint64_t count;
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

/// Each list, unless it is empty, takes the place of the usual sizes.
struct BenchmarkOptions {
  std::vector<std::uint32_t> exponents;
  std::vector<int> log_lengths;
  std::vector<int> bits;

  template <class Size>
  static std::vector<Size> chosen(std::vector<Size> const& given, std::vector<Size> const& usual) {
    return given.empty() ? usual : given;
  }
};

struct Workload {
  std::string_view name;
  deck::Names keys;  ///< of the deck, beyond those that every deck has
  std::unique_ptr<Job> (*read)(deck::Value const& root, Setting const& setting);
  std::unique_ptr<cluster::Worker> (*make_worker)(cluster::Message const& settings);
  void (*print)(std::filesystem::path const& output, store::Results const& results,
                std::string const& format, std::ostream& out);
  std::vector<SelfTest> (*self_tests)();
  std::vector<Benchmark> (*benchmarks)(BenchmarkOptions const& options);
  /// What is wrong with each file, beyond results.h5 and checkpoints, that is missing or altered.
  std::vector<std::string> (*verify)(std::filesystem::path const& output,
                                     store::Results const& results) = nullptr;
  std::vector<Tally> (*tally)(std::filesystem::path const& output,
                              store::Results const& results) = nullptr;
};

std::vector<Workload> const& all();

/// Throws InputError if there is none of that name.
Workload const& named(std::string_view name);

}  // namespace cyclotome::workloads
