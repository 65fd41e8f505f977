// What passes between the campaign and its workers.
#pragma once

#include "workloads/rows/batch.hpp"

namespace cyclotome::store {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BulkDataset, name, type, row_shape, fill)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extent, first_row, rows, part, offset)
}  // namespace cyclotome::store

namespace cyclotome::workloads::rows {

// Every part has these, beside the job's own datasets.
inline constexpr char const* kDone = "done";
inline constexpr char const* kFingerprints = "input_crc32";

struct Layout {
  std::vector<store::BulkDataset> datasets;
  /// The most in a batch. A rank holds three batches at a time.
  u64 batch_rows = 1;
  double row_seconds = 0;  ///< roughly, on a CPU core
  bool skips_invalid = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, datasets, batch_rows, row_seconds, skips_invalid)

/// Its result is a list of the rejections that stop the run.
struct Task {
  u64 first_row = 0;
  std::vector<Span> spans;
  double expected_rows = 0;  ///< for this rank, over the whole run
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, first_row, spans, expected_rows)

struct Rejection {
  u64 row = 0;
  std::string reason;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rejection, row, reason)

struct Part {
  std::string sha256;
  u64 bytes = 0;
  std::map<std::string, u64> counts;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, sha256, bytes, counts)

/// What one rank has finished in one interval.
struct Sealed {
  std::string name;
  Part part;
  std::vector<store::Extent> extents;
  std::vector<Rejection> skipped;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sealed, name, part, extents, skipped)

}  // namespace cyclotome::workloads::rows
