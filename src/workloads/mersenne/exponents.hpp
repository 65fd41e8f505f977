// The `exponents` of a deck: a range, a list or a file.
#pragma once

#include "cyclotome/field/integers.hpp"
#include "deck/value.hpp"

namespace cyclotome::workloads::mersenne_job {

/// Distinct primes in ascending order, at least one.
std::vector<u32> read_exponents(deck::Value const& exponents);

}  // namespace cyclotome::workloads::mersenne_job
