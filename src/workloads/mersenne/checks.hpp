// What `selftest` and `bench` do for the Mersenne kernels.
#pragma once

#include "workloads/workload.hpp"

namespace cyclotome::workloads::mersenne_job {

std::vector<SelfTest> self_tests();
std::vector<Benchmark> benchmarks(BenchmarkOptions const& options);

}  // namespace cyclotome::workloads::mersenne_job
