#pragma once

#include <ostream>

#include "store/results.hpp"

namespace cyclotome::workloads::mersenne_job {

/// Prints `csv`, a line to an exponent, or `perfect`, a line to a prime.
void print(store::Results const& results, std::string const& format, std::ostream& out);

}  // namespace cyclotome::workloads::mersenne_job
