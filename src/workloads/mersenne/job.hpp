// The parts of `job: mersenne`.
#pragma once

#include "workloads/workload.hpp"

namespace cyclotome::workloads::mersenne_job {

Workload workload();

std::unique_ptr<cluster::Worker> make_worker(cluster::Message const& settings);
void print(std::filesystem::path const& output, store::Results const& results,
           std::string const& format, std::ostream& out);
std::vector<SelfTest> self_tests();
std::vector<Benchmark> benchmarks(BenchmarkOptions const& options);
std::vector<std::string> find_damage(std::filesystem::path const& output,
                                     store::Results const& results);
std::vector<Tally> tally(std::filesystem::path const& output, store::Results const& results);

/// Prints the result lines that have not been handed over, and then counts them as handed over.
void print_new_lines(std::filesystem::path const& output, store::Results const& results,
                     std::ostream& out);

struct PrimenetOptions {
  std::string results_file;  ///< empty for the one that goes with the work file
  double lock_seconds;
};

/// Gives a run's results and proofs to the AutoPrimeNet that keeps the deck's work file, and
/// removes the finished lines from that file.
void deliver_to_primenet(deck::Value const& root, std::filesystem::path const& output,
                         PrimenetOptions const& options);

/// Prints what a proof file proves. Throws if it is malformed or does not hold.
void verify_proof_file(std::filesystem::path const& path, std::ostream& out);

}  // namespace cyclotome::workloads::mersenne_job
