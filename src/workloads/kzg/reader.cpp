// What a rank keeps from batch to batch: its open file, and its prover.
#include <fmt/format.h>

#include <atomic>

#include "cyclotome/device/transfer_memory.hpp"
#include "deck/input_error.hpp"
#include "workloads/kzg/batch.hpp"
#include "workloads/kzg/setup_file.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

class BatchReader {
 public:
  explicit BatchReader(Settings settings) : settings_(std::move(settings)) {}

  std::unique_ptr<Batch> read(std::vector<rows::Span> const& spans) {
    u64 count = 0;
    for (rows::Span const& span : spans) count += span.rows;
    auto batch = std::make_unique<Batch>(
        settings_, [this](double rows) -> kzg::Prover& { return prover(rows); }, count,
        *input_memory_);
    for (rows::Span const& span : spans) {
      if (!file_ || span.path != open_path_) file_ = open_input(span.path, settings_.recipe.input);
      open_path_ = span.path;
      if (span.position + span.rows > file_->size())
        throw deck::InputError(span.path + " has shrunk since the run started");
      for (u64 row = 0; row < span.rows; ++row) batch->add(*file_, span.path, span.position + row);
    }
    return batch;
  }

 private:
  kzg::Prover& prover(double expected_rows) {
    if (prover_) return *prover_;
    input_memory_ = &transfer_memory_;
    kzg::ProverOptions options;
    if (settings_.recipe.input.kind == InputKind::polynomials)
      options.shape = settings_.recipe.shape;
    options.order = settings_.recipe.order;
    options.expected_count = expected_rows;
    options.trusts_setup = settings_.is_mainnet;
    options.checks_output = settings_.checks_output;
    kzg::SetupPoints const points = settings_.load_setup();
    try {
      if (digest_of(points) != settings_.recipe.setup_digest)
        throw std::invalid_argument("it has changed since the run started");
      return prover_.emplace(points, options);
    } catch (std::invalid_argument const& error) {
      throw deck::InputError(fmt::format("{}: {}", settings_.setup_file, error.what()));
    }
  }

  Settings settings_;
  device::TransferMemory transfer_memory_;
  /// Ordinary until a batch is computed, since one that only reads may have no device.
  std::atomic<std::pmr::memory_resource*> input_memory_ = std::pmr::new_delete_resource();
  std::optional<kzg::Prover> prover_;
  std::string open_path_;
  std::unique_ptr<InputFile> file_;
};

}  // namespace

rows::Reader make_reader(nlohmann::json const& settings) {
  return [reader = std::make_shared<BatchReader>(settings.get<Settings>())](
             std::vector<rows::Span> const& spans) { return reader->read(spans); };
}

}  // namespace cyclotome::workloads::kzg_job
