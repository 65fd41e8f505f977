// What passes between the campaign and its workers.
#pragma once

#include <nlohmann/json.hpp>

#include "cyclotome/field/integers.hpp"

namespace cyclotome::workloads::kzg_job {

/// Some rows of one file.
struct Span {
  std::string path;
  u64 position = 0;
  u64 rows = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, path, position, rows)

struct Task {
  u64 first_row = 0;
  std::vector<Span> spans;
  double expected_rows = 0;  ///< for this rank, over the whole run
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, first_row, spans, expected_rows)

struct Rejection {
  u64 row = 0;
  std::string file;
  u64 position = 0;
  std::string reason;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rejection, row, file, position, reason)

/// A task's answer. Unless bad rows are skipped, the part ends before the first.
struct Part {
  u64 first_row = 0;
  u64 rows = 0;
  std::string sha256;
  u64 failed_checks = 0;
  u64 invalid_proofs = 0;  ///< rows that `valid` found false
  std::vector<Rejection> rejections;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, first_row, rows, sha256, failed_checks, invalid_proofs,
                                   rejections)

}  // namespace cyclotome::workloads::kzg_job
