#include <fmt/format.h>

#include "cluster/log.hpp"
#include "deck/input_error.hpp"
#include "workloads/kzg/batch.hpp"
#include "workloads/kzg/job.hpp"
#include "workloads/kzg/setup_file.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

class Worker {
 public:
  explicit Worker(Settings settings) : settings_(std::move(settings)) {}

  Part run(Task const& task) {
    if (!prover_) start_prover(task.expected_rows);
    u64 rows = 0;
    for (Span const& span : task.spans) rows += span.rows;
    Batch batch(settings_, task.first_row, rows);
    for (Span const& span : task.spans) {
      if (!file_ || span.path != open_path_) file_ = open_input(span.path, settings_.recipe.input);
      open_path_ = span.path;
      if (span.position + span.rows > file_->size())
        throw deck::InputError(span.path + " has shrunk since the run started");
      for (u64 row = 0; row < span.rows; ++row) batch.add(*file_, span.path, span.position + row);
    }
    batch.process(*prover_);
    Part part = batch.seal();
    if (part.failed_checks > 0)
      cluster::log_warning(
          fmt::format("the rows from {} on failed their check, and were redone", part.first_row));
    return part;
  }

 private:
  void start_prover(double expected_rows) {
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
      prover_.emplace(points, options);
    } catch (std::invalid_argument const& error) {
      throw deck::InputError(fmt::format("{}: {}", settings_.setup_file, error.what()));
    }
  }

  Settings settings_;
  std::optional<kzg::Prover> prover_;
  std::string open_path_;
  std::unique_ptr<InputFile> file_;
};

}  // namespace

cluster::Worker make_worker(cluster::Message const& settings) {
  return [worker = std::make_shared<Worker>(settings.get<Settings>())](
             cluster::Message const& task, cluster::ProgressListener const& /*progress*/) {
    return cluster::Message(worker->run(task));
  };
}

}  // namespace cyclotome::workloads::kzg_job
