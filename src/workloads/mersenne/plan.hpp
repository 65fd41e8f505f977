// What a run will do and need, for `check` and the top of the log.
#pragma once

#include "workloads/mersenne/agenda.hpp"
#include "workloads/mersenne/proof_disk.hpp"

namespace cyclotome::workloads::mersenne_job {

/// The deck's steps, and then those left of its largest exponents, with their chances and times.
std::vector<std::string> describe_plan(Agenda& agenda, ProofDisk const& disk);

/// For one rank.
double device_bytes_of(Agenda const& agenda);
/// For the results and the checkpoints of so many ranks.
double plain_disk_bytes(Agenda const& agenda, std::size_t ranks);

}  // namespace cyclotome::workloads::mersenne_job
