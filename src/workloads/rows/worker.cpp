// Computes one batch while it reads the next and writes the last. All that a rank writes between
// two saves goes into one part.
#include <fmt/format.h>
#include <libdeflate.h>

#include <cstring>
#include <deque>
#include <future>
#include <random>

#include "cluster/log.hpp"
#include "cluster/stopping.hpp"
#include "workloads/rows/job.hpp"

namespace cyclotome::workloads::rows {
namespace {

/// Below this a batch's fixed costs would outweigh what more frequent saves could keep.
constexpr double kLeastBatchSeconds = 0.25;

class OpenPart {
 public:
  OpenPart(std::filesystem::path output, Layout const& layout)
      : output_(std::move(output)), layout_(layout) {}

  void append(u64 first_row, u64 count, Batch& batch) {
    add_own_datasets(batch);
    std::scoped_lock const lock(mutex_);
    if (has_failed_) return;
    if (!writer_) {
      // A killed run's ranks may still be writing, so no name is used twice.
      sealed_.name = fmt::format("parts/rows-{:012}-{:08x}.h5", first_row, std::random_device()());
      writer_.emplace(output_ / sealed_.name, layout_.datasets);
    }
    u64 const offset = writer_->rows();
    has_failed_ = true;
    writer_->append(count, batch.contents);
    has_failed_ = false;

    std::vector<store::Extent>& extents = sealed_.extents;
    if (extents.empty() || extents.back().first_row + extents.back().rows != first_row)
      extents.push_back({first_row, 0, sealed_.name, offset});
    extents.back().rows += count;
    for (auto const& [name, number] : batch.counts) sealed_.part.counts[name] += number;
    for (auto const& [number, reason] : batch.rejections) {
      if (number < count) sealed_.skipped.push_back({first_row + number, reason});
    }
  }

  cluster::Message seal() {
    std::scoped_lock const lock(mutex_);
    if (!writer_ || has_failed_) return {};
    has_failed_ = true;
    sealed_.part.sha256 = writer_->seal();
    sealed_.part.bytes = std::filesystem::file_size(output_ / sealed_.name);
    has_failed_ = false;
    writer_.reset();
    return std::exchange(sealed_, {});
  }

 private:
  static void add_own_datasets(Batch& batch) {
    store::Bytes& done = batch.contents[kDone];
    done.assign(batch.fingerprints.size(), 1);
    for (auto const& rejection : batch.rejections) done.at(rejection.first) = 0;
    store::Bytes& fingerprints = batch.contents[kFingerprints];
    fingerprints.resize(batch.fingerprints.size() * sizeof(u32));
    std::memcpy(fingerprints.data(), batch.fingerprints.data(), fingerprints.size());
  }

  std::filesystem::path output_;
  Layout const& layout_;
  std::mutex mutex_;
  std::optional<store::PartWriter> writer_;
  Sealed sealed_;
  /// A part that met an error cannot be trusted. The error has been thrown, and ends the run.
  bool has_failed_ = false;
};

class RowWorker final : public cluster::Worker {
 public:
  RowWorker(cluster::Message const& settings, ReaderMaker make_reader)
      : layout_(settings.at("layout")),
        part_(settings.at("output").get<std::string>(), layout_),
        read_(make_reader(settings.at("job"))),
        row_seconds_(layout_.row_seconds) {}

  cluster::Message run(cluster::Message const& message, cluster::Overseer& overseer) override {
    Task const task = message;
    std::deque<Span> unread(std::from_range, task.spans);
    u64 total = 0;
    for (Span const& span : unread) total += span.rows;

    std::vector<Rejection> invalid;
    std::future<void> writing;
    auto reading = start_reading(unread, overseer);
    u64 done = 0;
    while (done < total && invalid.empty() && !overseer.must_stop()) {
      std::unique_ptr<Batch> batch = reading.get();
      if (!unread.empty()) reading = start_reading(unread, overseer);
      u64 const first_row = task.first_row + done;
      u64 count = batch->fingerprints.size();
      compute(*batch, first_row, task.expected_rows);
      if (!layout_.skips_invalid && !batch->rejections.empty()) {
        count = batch->rejections.begin()->first;
        invalid.push_back({first_row + count, batch->rejections.begin()->second});
      }
      if (writing.valid()) writing.get();
      if (count == 0) break;
      writing = std::async(std::launch::async, [=, this, batch = std::move(batch)]() mutable {
        part_.append(first_row, count, *std::exchange(batch, nullptr));
      });
      done += count;
      overseer.report(static_cast<double>(done) / static_cast<double>(total));
    }
    if (writing.valid()) writing.get();
    return done == total || !invalid.empty() ? cluster::Message(invalid) : cluster::Message();
  }

  cluster::Message seal() override { return part_.seal(); }

 private:
  /// A batch in progress is in no save, so it takes at most half an interval.
  std::future<std::unique_ptr<Batch>> start_reading(std::deque<Span>& unread,
                                                    cluster::Overseer const& overseer) {
    double const seconds = std::max(overseer.save_seconds() / 2, kLeastBatchSeconds);
    auto left = static_cast<u64>(
        std::clamp(seconds / row_seconds_, 1.0, static_cast<double>(layout_.batch_rows)));
    u64 all = 0;
    for (auto span = unread.begin(); span != unread.end() && all < 2 * left; ++span)
      all += span->rows;
    if (all > left && all < 2 * left) left = (all + 1) / 2;
    std::vector<Span> spans;
    for (; left > 0 && !unread.empty(); left -= spans.back().rows) {
      Span& front = unread.front();
      spans.push_back({front.path, front.position, std::min(left, front.rows)});
      front.position += spans.back().rows;
      front.rows -= spans.back().rows;
      if (front.rows == 0) unread.pop_front();
    }
    return std::async(std::launch::async, [this, spans] { return read_(spans); });
  }

  void compute(Batch& batch, u64 first_row, double expected_rows) {
    double const start = cluster::uptime();
    batch.compute(expected_rows);
    // The first batch also makes the tables.
    if (std::exchange(is_warm_, true))
      row_seconds_ = (cluster::uptime() - start) / static_cast<double>(batch.fingerprints.size());
    if (batch.counts["failed_checks"] > 0) {
      cluster::log_warning(
          fmt::format("the rows from {} on failed their check, and were redone", first_row));
    }
  }

  Layout layout_;
  OpenPart part_;
  Reader read_;
  double row_seconds_;
  bool is_warm_ = false;
};

}  // namespace

u32 fingerprint(std::span<std::byte const> bytes, u32 so_far) {
  if (bytes.empty()) return so_far;
  return libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

std::unique_ptr<cluster::Worker> make_worker(cluster::Message const& settings,
                                             ReaderMaker make_reader) {
  return std::make_unique<RowWorker>(settings, make_reader);
}

}  // namespace cyclotome::workloads::rows
