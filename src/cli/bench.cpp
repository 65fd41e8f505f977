#include <fmt/ranges.h>

#include <chrono>
#include <set>

#include "cli/commands.hpp"
#include "cluster/log.hpp"
#include "cyclotome/device/ceilings.hpp"
#include "cyclotome/device/description.hpp"
#include "deck/input_error.hpp"
#include "workloads/workload.hpp"

namespace cyclotome::cli {
namespace {

constexpr int kSamples = 5;

/// The median of several samples, after runs that warm up and find how many repetitions fill one.
double rate_of(workloads::Benchmark::Run const& run) {
  // A GPU's times are far steadier than those of a processor that others share.
  double const sample_seconds = device::describe().is_gpu ? 0.03 : 0.3;
  std::vector<double> rates;
  run(1);
  for (std::uint64_t repetitions = 1; rates.size() < kSamples;) {
    auto const start = std::chrono::steady_clock::now();
    double const amount = run(repetitions);
    double const seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (seconds >= sample_seconds || !rates.empty()) {
      rates.push_back(amount / seconds);
    } else {
      repetitions *= seconds < sample_seconds / 8 ? 8 : 2;
    }
  }
  std::ranges::sort(rates);
  return rates[kSamples / 2];
}

std::vector<workloads::Benchmark> chosen_benchmarks(BenchArguments const& arguments) {
  std::vector<workloads::Benchmark> all{
      {"ceiling_fp64", "a * b + c", "products", device::fp64_multiply_adds},
      {"ceiling_integer", "wide a * b + c", "products", device::wide_multiply_adds},
      {"ceiling_memory", "60 MiB in place", "bytes",
       [] { return device::rewritten_bytes(60 << 20); }}};
  for (workloads::Workload const& workload : workloads::all()) {
    all.append_range(workload.benchmarks(arguments.sizes));
  }
  std::set<std::string> names;
  for (workloads::Benchmark const& benchmark : all) names.insert(benchmark.name);
  for (std::string const& prefix : arguments.names) {
    if (std::ranges::none_of(names,
                             [&](std::string const& name) { return name.starts_with(prefix); })) {
      throw deck::InputError(
          fmt::format("there is no benchmark {}; choose from {}", prefix, fmt::join(names, ", ")));
    }
  }
  std::erase_if(all, [&](workloads::Benchmark const& benchmark) {
    auto const selects = [&](std::string const& prefix) {
      return benchmark.name.starts_with(prefix);
    };
    return !arguments.names.empty() && std::ranges::none_of(arguments.names, selects);
  });
  return all;
}

}  // namespace

int bench(BenchArguments const& arguments) {
  std::vector<workloads::Benchmark> const benchmarks = chosen_benchmarks(arguments);
  device::Runtime const runtime;
  nlohmann::json report{{"version", CYCLOTOME_VERSION},
                        {"back_end", device::back_end()},
                        {"device", device::describe().name}};
  if (!arguments.json) fmt::print("{}, {}\n", device::describe().name, device::back_end());
  for (workloads::Benchmark const& benchmark : benchmarks) {
    double const rate = rate_of(benchmark.prepare());
    report["benchmarks"].push_back({{"name", benchmark.name},
                                    {"size", benchmark.size},
                                    {"measure", benchmark.measure},
                                    {"per_second", rate}});
    if (arguments.json) continue;
    fmt::print("{:<16} {:<22} {:>7} {:<12} {:>10.4g} us each\n", benchmark.name, benchmark.size,
               cluster::format_count(rate), benchmark.measure + "/s", 1e6 / rate);
    std::fflush(stdout);
  }
  if (arguments.json) fmt::print("{}\n", report.dump(2));
  return kFinished;
}

}  // namespace cyclotome::cli
