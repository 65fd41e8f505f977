#pragma once

#include "workloads/workload.hpp"

namespace cyclotome::workloads::mersenne_job {

std::unique_ptr<Job> read_job(deck::Value const& root);

}  // namespace cyclotome::workloads::mersenne_job
