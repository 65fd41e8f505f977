#include "workloads/workload.hpp"

#include "deck/input_error.hpp"
#include "workloads/kzg/job.hpp"
#include "workloads/mersenne/job.hpp"

namespace cyclotome::workloads {

std::vector<Workload> const& all() {
  static std::vector<Workload> const kWorkloads{
      {"mersenne",
       {"exponents", "trial_factor", "test"},
       mersenne_job::read_job,
       mersenne_job::make_worker,
       mersenne_job::print,
       mersenne_job::self_tests,
       mersenne_job::benchmarks},
      {"kzg",
       {"setup", "blobs", "cells", "polynomials", "compute", "points", "on_invalid", "self_check",
        "cell_size", "generator", "order"},
       kzg_job::read_job,
       kzg_job::make_worker,
       kzg_job::print,
       kzg_job::self_tests,
       kzg_job::benchmarks},
  };
  return kWorkloads;
}

Workload const& named(std::string_view name) {
  auto const workload = std::ranges::find(all(), name, &Workload::name);
  if (workload == all().end())
    throw deck::InputError("this version has no job named " + std::string(name));
  return *workload;
}

}  // namespace cyclotome::workloads
