// The parts of `job: kzg`.
#pragma once

#include "workloads/workload.hpp"

namespace cyclotome::workloads::kzg_job {

Workload workload();

void print(std::filesystem::path const& output, store::Results const& results,
           std::string const& format, std::ostream& out);
std::vector<SelfTest> self_tests();
std::vector<Benchmark> benchmarks(BenchmarkOptions const& options);

}  // namespace cyclotome::workloads::kzg_job
