// Deals out the input's rows in order. Each unit becomes one part of the output.
#include <fmt/format.h>

#include "cyclotome/device/description.hpp"
#include "deck/input_error.hpp"
#include "store/digest.hpp"
#include "workloads/kzg/job.hpp"
#include "workloads/kzg/messages.hpp"
#include "workloads/kzg/settings.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

using store::column;
using store::column_of;
using store::Integers;
using store::Texts;

// A unit's coefficients: enough to fill a GPU, or on a CPU to make the check of a batch cheap.
constexpr u64 kGpuUnitScalars = 1024 * kzg::kBlobScalars;
constexpr u64 kCpuUnitScalars = 64 * kzg::kBlobScalars;
/// A CPU core's rough time for one coefficient's share of the cell proofs.
constexpr double kSecondsPerScalar = 45e-6;

class Campaign final : public Job {
 public:
  explicit Campaign(Assignment assignment)
      : settings_(std::move(assignment.settings)), sources_(std::move(assignment.sources)) {
    // Reading terabytes to name them would double the run, so files are known by size and date.
    store::Sha256 digest;
    digest.add_text(cluster::Message(settings_.recipe).dump());
    for (Source const& source : sources_) {
      if (settings_.recipe.input.random_count > 0) break;
      digest.add_text(
          fmt::format("{} {} {}", source.path, std::filesystem::file_size(source.path),
                      std::filesystem::last_write_time(source.path).time_since_epoch().count()));
    }
    digest_ = digest.hex();
  }

  [[nodiscard]] std::string input_digest() const override { return digest_; }
  [[nodiscard]] cluster::Message worker_settings() const override { return settings_; }
  [[nodiscard]] bool holds_work(store::Tables const& tables) const override {
    return !column<Integers>(tables.at("parts"), "rows").empty();
  }

  [[nodiscard]] std::vector<std::string> plan() const override {
    Recipe const& recipe = settings_.recipe;
    std::string const setup = settings_.is_mainnet ? "mainnet's"
                              : settings_.setup_file.empty()
                                  ? "INSECURE: its secret is known, so its proofs prove nothing"
                                  : "custom";
    return {fmt::format("{}s: {}, from {} source(s)", noun(), settings_.rows, sources_.size()),
            fmt::format("shape: {} coefficients, cells of {}, roots from {}",
                        recipe.shape.coefficients, recipe.shape.cell_size, recipe.shape.generator),
            fmt::format("setup: {}; SHA-256 {}", setup, recipe.setup_digest),
            fmt::format("compute: {}{}", fmt::join(recipe.compute, ", "),
                        recipe.points.empty()
                            ? ""
                            : fmt::format(" and {} point proof(s)", recipe.points.size()))};
  }

  /// The tables, if the run is long enough to repay them all, and a unit's arrays.
  [[nodiscard]] double device_bytes() const override {
    auto const coefficients = static_cast<double>(settings_.recipe.shape.coefficients);
    double const tables = std::min(device::describe().table_bytes,
                                   1e3 * coefficients * static_cast<double>(settings_.rows));
    return tables +
           400 * coefficients * static_cast<double>(1 + std::min(settings_.rows, max_unit_rows()));
  }

  [[nodiscard]] double disk_bytes() const override {
    double row_bytes = 0;
    for (store::BulkDataset const& dataset : settings_.datasets())
      row_bytes += static_cast<double>(dataset.row_bytes());
    return 5e4 + (row_bytes + 1e4 / static_cast<double>(max_unit_rows())) *
                     static_cast<double>(settings_.rows);
  }

  void restore(store::Tables const& tables) override {
    auto const& first_rows = column<Integers>(tables.at("parts"), "first_row");
    for (std::size_t i = 0; i < first_rows.size(); ++i) {
      if (!std::filesystem::exists(settings_.output / store::part_name(first_rows[i]))) continue;
      auto const integer = [&](char const* name) {
        return column<Integers>(tables.at("parts"), name).at(i);
      };
      keep({first_rows[i],
            integer("rows"),
            column<Texts>(tables.at("parts"), "sha256").at(i),
            integer("failed_checks"),
            integer("invalid_proofs"),
            {}});
    }
    store::Table const& rejected = tables.at("rejected");
    for (std::size_t i = 0; u64 const row : column<Integers>(rejected, "row")) {
      if (auto const next = parts_.upper_bound(row);
          next != parts_.begin() && row < std::prev(next)->first + std::prev(next)->second.rows) {
        rejections_[row] = {row, column<Texts>(rejected, "file").at(i),
                            column<Integers>(rejected, "position").at(i),
                            column<Texts>(rejected, "reason").at(i)};
      }
      ++i;
    }
  }

  void start(int ranks) override {
    u64 const share = (settings_.rows - rows_done_ + ranks - 1) / ranks;
    u64 const rounds = std::max<u64>(1, (share + max_unit_rows() - 1) / max_unit_rows());
    unit_rows_ = (share + rounds - 1) / rounds;
    expected_rows_ = static_cast<double>(share);
  }

  std::optional<cluster::Unit> next_unit() override {
    if (stop_ && running_ == 0) {
      throw deck::InputError(fmt::format(
          "{}: {} {}: {}. Finished work is kept; `on_invalid: skip` lists such input and goes on",
          stop_->file, noun(), stop_->position, stop_->reason));
    }
    auto next_part = parts_.lower_bound(next_row_);
    for (; next_part != parts_.end() && next_part->first == next_row_; ++next_part)
      next_row_ += next_part->second.rows;
    if (stop_ || next_row_ == settings_.rows) return std::nullopt;

    u64 const end = std::min(next_row_ + unit_rows_,
                             next_part == parts_.end() ? settings_.rows : next_part->first);
    Task task{next_row_, {}, expected_rows_};
    for (auto source =
             std::prev(std::ranges::upper_bound(sources_, next_row_, {}, &Source::first_row));
         next_row_ < end; ++source) {
      u64 const rows = std::min(end, source->first_row + source->rows) - next_row_;
      task.spans.push_back({source->path, next_row_ - source->first_row, rows});
      next_row_ += rows;
    }
    ++running_;
    return cluster::Unit{task, cost_of(end - task.first_row), noun() + "s",
                         static_cast<double>(end - task.first_row)};
  }

  void record(cluster::Unit const& /*unit*/, cluster::Message const& result) override {
    --running_;
    Part const part = result;
    if (part.rows > 0) keep(part);
    for (Rejection const& rejection : part.rejections) {
      if (settings_.skips_invalid) {
        rejections_[rejection.row] = rejection;
      } else if (!stop_ || rejection.row < stop_->row) {
        stop_ = rejection;
      }
    }
  }

  [[nodiscard]] cluster::Outlook outlook() const override {
    std::string summary =
        fmt::format("{} of {} {}s done", rows_done_ - rejections_.size(), settings_.rows, noun());
    if (!rejections_.empty())
      summary += fmt::format(", {} skipped as invalid (see /rejected)", rejections_.size());
    if (settings_.recipe.compute.contains("valid"))
      summary += fmt::format(", {} with wrong proofs", invalid_proofs_);
    return {cost_of(settings_.rows - rows_done_), summary};
  }

  [[nodiscard]] store::Tables tables() const override {
    using store::mapped;
    return {{"parts",
             {{"first_row", column_of<Integers>(parts_, mapped(&Part::first_row))},
              {"rows", column_of<Integers>(parts_, mapped(&Part::rows))},
              {"sha256", column_of<Texts>(parts_, mapped(&Part::sha256))},
              {"failed_checks", column_of<Integers>(parts_, mapped(&Part::failed_checks))},
              {"invalid_proofs", column_of<Integers>(parts_, mapped(&Part::invalid_proofs))}}},
            {"rejected",
             {{"row", column_of<Integers>(rejections_, mapped(&Rejection::row))},
              {"file", column_of<Texts>(rejections_, mapped(&Rejection::file))},
              {"position", column_of<Integers>(rejections_, mapped(&Rejection::position))},
              {"reason", column_of<Texts>(rejections_, mapped(&Rejection::reason))}}}};
  }

  void complete(store::Results& results) const override {
    results.notes = {{"setup_sha256", settings_.recipe.setup_digest},
                     {"setup", settings_.is_mainnet           ? "mainnet"
                               : settings_.setup_file.empty() ? "insecure"
                                                              : "custom"}};
    results.bulk = {settings_.rows, settings_.datasets(), {}};
    auto const& rows = column<Integers>(results.tables.at("parts"), "rows");
    for (std::size_t i = 0;
         u64 const first_row : column<Integers>(results.tables.at("parts"), "first_row"))
      results.bulk.parts[first_row] = rows[i++];
  }

 private:
  [[nodiscard]] std::string noun() const {
    return settings_.recipe.input.kind == InputKind::polynomials ? "polynomial" : "blob";
  }

  [[nodiscard]] u64 max_unit_rows() const {
    return std::max<u64>(
        1, (is_gpu_ ? kGpuUnitScalars : kCpuUnitScalars) / settings_.recipe.shape.coefficients);
  }

  [[nodiscard]] double cost_of(u64 rows) const {
    auto const count = [&](char const* name) {
      return static_cast<double>(settings_.recipe.compute.count(name));
    };
    double const commitments =
        1 + count("blob_proofs") + static_cast<double>(settings_.recipe.points.size());
    double const point_ffts = 30.0 / settings_.recipe.shape.cell_size;
    return static_cast<double>(rows) * settings_.recipe.shape.coefficients * kSecondsPerScalar *
           (count("cell_proofs") * (0.7 + point_ffts) + 0.35 * commitments);
  }

  void keep(Part const& part) {
    parts_[part.first_row] = {part.first_row,     part.rows,           part.sha256,
                              part.failed_checks, part.invalid_proofs, {}};
    rows_done_ += part.rows;
    invalid_proofs_ += part.invalid_proofs;
  }

  Settings settings_;
  std::vector<Source> sources_;
  std::string digest_;
  bool is_gpu_ = device::describe().is_gpu;
  std::map<u64, Part> parts_;
  std::map<u64, Rejection> rejections_;
  std::optional<Rejection> stop_;
  u64 rows_done_ = 0;
  u64 invalid_proofs_ = 0;
  u64 next_row_ = 0;
  u64 unit_rows_ = 1;
  double expected_rows_ = 0;
  int running_ = 0;
};

}  // namespace

std::unique_ptr<Job> read_job(deck::Value const& root) {
  return std::make_unique<Campaign>(Assignment::read(root));
}

}  // namespace cyclotome::workloads::kzg_job
