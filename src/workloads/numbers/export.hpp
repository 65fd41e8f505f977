#pragma once

#include <ostream>

#include "store/results.hpp"

namespace cyclotome::workloads::numbers {

/// /values as CSV, a line to a row, in a form that the jobs read back: numbers in decimal, points
/// in hex, and #N/A for a row that is not done. Only a single column has a header.
void print_values(std::filesystem::path const& output, store::Results const& results,
                  std::string const& format, std::ostream& out);

}  // namespace cyclotome::workloads::numbers
