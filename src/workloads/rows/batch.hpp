// What a job that maps input rows to output rows must give: a reader of batches, each of which
// computes itself. Sharing out, overlapping, saving and resuming are done for it.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <span>

#include "cyclotome/field/integers.hpp"
#include "store/bulk.hpp"

namespace cyclotome::workloads::rows {

/// Some rows of one source.
struct Span {
  std::string path;
  u64 position = 0;
  u64 rows = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, path, position, rows)

/// The CRC-32 of a row's input, which may be added in several pieces.
u32 fingerprint(std::span<std::byte const> bytes, u32 so_far = 0);

class Batch {
 public:
  Batch() = default;
  Batch(Batch const&) = delete;
  Batch& operator=(Batch const&) = delete;
  virtual ~Batch() = default;

  /// Fills `contents`, on the device's thread, while the next batch is read and the last written.
  /// This rank expects about `expected_rows` over the whole run.
  virtual void compute(double expected_rows) = 0;

  /// The reader gives one for each row: of its values, however they were written, or of the reason
  /// why it has none. A run knows by them whether a changed file still holds its finished rows.
  std::vector<u32> fingerprints;
  /// Why rows are invalid, by their number in the batch. Reading and computing may both add some.
  std::map<u64, std::string> rejections;
  /// Every row of each dataset. Unless invalid rows are skipped, only those before the first.
  std::map<std::string, store::Bytes> contents;
  /// Added up for each part. `failed_checks` draws a warning.
  std::map<std::string, u64> counts;
};

/// Uses no device, since rank 0 also calls it to compare changed input. Calls never overlap.
using Reader = std::function<std::unique_ptr<Batch>(std::vector<Span> const&)>;
/// From a plan's `settings`. It should leave slow work to the first batch, which can be stopped.
using ReaderMaker = Reader (*)(nlohmann::json const& settings);

}  // namespace cyclotome::workloads::rows
