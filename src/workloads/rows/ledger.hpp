// Which rows are finished and in which parts, and the tables that say so.
#pragma once

#include "workloads/rows/input.hpp"
#include "workloads/rows/messages.hpp"

namespace cyclotome::workloads::rows {

struct Ledger {
  std::map<std::string, Part> parts;
  std::map<u64, store::Extent> extents;  ///< by first row
  std::map<u64, std::string> skipped;    ///< the reason, by row
  std::map<std::string, u64> counts;     ///< over all parts
  u64 rows = 0;                          ///< in all extents

  void add(Sealed const& sealed);
  /// Makes a skipped row work to do again.
  void reopen(u64 row);
  /// The first run of unfinished rows from `row` on: its start, and its end or `end`.
  [[nodiscard]] std::pair<u64, u64> gap_from(u64 row, u64 end) const;

  [[nodiscard]] store::Tables tables(Input const& input) const;
  /// Leaves out, with a warning, any part that is missing or has another size.
  static Ledger restore(store::Tables const& tables, std::filesystem::path const& output);
};

std::vector<store::Extent> extents_of(store::Tables const& tables);

/// What is wrong with each part that is missing or altered.
std::vector<std::string> verify_parts(std::filesystem::path const& output,
                                      store::Results const& results);

}  // namespace cyclotome::workloads::rows
