// The parts of `job: mersenne`.
#pragma once

#include "workloads/workload.hpp"

namespace cyclotome::workloads::mersenne_job {

Workload workload();

std::unique_ptr<Job> read_job(deck::Value const& root, Setting const& setting);
std::unique_ptr<cluster::Worker> make_worker(cluster::Message const& settings);
void print(std::filesystem::path const& output, store::Results const& results,
           std::string const& format, std::ostream& out);
std::vector<SelfTest> self_tests();
std::vector<Benchmark> benchmarks(BenchmarkOptions const& options);

}  // namespace cyclotome::workloads::mersenne_job
