// The parts of `job: ntt`.
#pragma once

#include "workloads/workload.hpp"

namespace cyclotome::workloads::ntt_job {

Workload workload();

std::vector<SelfTest> self_tests();
std::vector<Benchmark> benchmarks(BenchmarkOptions const& options);

}  // namespace cyclotome::workloads::ntt_job
