// The parts of `job: modexp`.
#pragma once

#include "workloads/workload.hpp"

namespace cyclotome::workloads::modexp_job {

Workload workload();

std::vector<SelfTest> self_tests();
std::vector<Benchmark> benchmarks(BenchmarkOptions const& options);

}  // namespace cyclotome::workloads::modexp_job
