// Deals out the unfinished rows in order, in units that shrink towards the end.
#include <fmt/format.h>

#include <set>

#include "cluster/log.hpp"
#include "deck/input_error.hpp"
#include "store/digest.hpp"
#include "workloads/rows/audit.hpp"

namespace cyclotome::workloads::rows {
namespace {

/// A rank's device waits for the disk once a unit, and results.h5 gains an extent.
constexpr u64 kMaxUnitBatches = 256;

u64 divided_up(u64 a, u64 b) { return (a + b - 1) / b; }

class RowCampaign final : public Job {
 public:
  RowCampaign(Plan plan, Setting const& setting) : plan_(std::move(plan)), output_(setting.output) {
    using Type = store::BulkDataset::Type;
    plan_.layout.datasets.push_back({kDone, Type::byte, {}, 0});
    plan_.layout.datasets.push_back({kFingerprints, Type::byte, {sizeof(u32)}});
    if (setting.earlier != nullptr) {
      ledger_ = audit(plan_, setting);
      has_shrunk_ = Input::from_table(setting.earlier->tables.at("inputs")).rows() > total();
    } else if (!part_files().empty()) {
      throw deck::InputError(
          fmt::format("{} has parts but no results.h5; put that back, or name another folder",
                      output_.string()));
    }
    ledger_.counts.try_emplace("failed_checks");
    for (auto const& count : plan_.counts) ledger_.counts.try_emplace(count.first);
    unissued_ = unfinished_ = total() - ledger_.rows;
  }

  [[nodiscard]] bool has_work() const override { return unfinished_ > 0 || has_shrunk_; }
  [[nodiscard]] double device_bytes() const override { return plan_.device_bytes; }
  [[nodiscard]] cluster::Message worker_settings() const override {
    return {{"output", output_.string()}, {"layout", plan_.layout}, {"job", plan_.settings}};
  }

  [[nodiscard]] std::string input_digest() const override {
    store::Sha256 digest;
    digest.add_text(store::digest_of(recipe_table(plan_)));
    return digest.add_text(store::digest_of(plan_.input.table())).hex();
  }

  [[nodiscard]] std::vector<std::string> plan() const override {
    std::vector<std::string> lines{fmt::format(
        "{}s: {}, from {} source(s)", plan_.noun, total(),
        std::ranges::count_if(plan_.input.sources(),
                              [](Source const& source) { return source.measures.rows > 0; }))};
    lines.append_range(plan_.steps);
    return lines;
  }

  [[nodiscard]] double disk_bytes() const override {
    double row_bytes = 0;
    for (store::BulkDataset const& dataset : plan_.layout.datasets)
      row_bytes += static_cast<double>(dataset.row_bytes());
    return 2e5 + row_bytes * static_cast<double>(total());
  }

  /// Those that a kill cut off from the results. Their rows are done again.
  void clear_leftovers() const override {
    for (std::string const& name : part_files()) {
      if (!ledger_.parts.contains(name)) std::filesystem::remove(output_ / name);
    }
  }

  double start(int ranks) override {
    ranks_ = ranks;
    u64 const share = std::max<u64>(divided_up(unissued_, ranks), 1);
    least_rows_ = divided_up(share, divided_up(share, plan_.layout.batch_rows));
    expected_rows_ = static_cast<double>(share);
    return cost_of(ledger_.rows);
  }

  std::optional<cluster::Unit> next_unit() override {
    // Only once all rows before it are known to be valid, so that the first is the one named.
    if (invalid_ && (running_.empty() || *running_.begin() > invalid_->row)) {
      Span const place = plan_.input.spans(invalid_->row, 1).front();
      throw deck::InputError(fmt::format("{}: {} {}: {}. Finished work is kept; {}", place.path,
                                         plan_.noun, place.position, invalid_->reason,
                                         plan_.remedy));
    }
    if (invalid_ || unissued_ == 0) return std::nullopt;
    auto const [first_row, end] = ledger_.gap_from(next_row_, total());
    u64 const batches = std::clamp<u64>(unissued_ / (2 * ranks_ * least_rows_), 1, kMaxUnitBatches);
    u64 const count = std::min(batches * least_rows_, end - first_row);
    next_row_ = first_row + count;
    unissued_ -= count;
    running_.insert(first_row);
    return cluster::Unit{Task{first_row, plan_.input.spans(first_row, count), expected_rows_},
                         cost_of(count), plan_.noun + "s", static_cast<double>(count),
                         fmt::format("{}s {} to {}", plan_.noun, first_row, next_row_ - 1)};
  }

  void record(cluster::Unit const& unit, cluster::Message const& result) override {
    running_.erase(unit.task.at("first_row").get<u64>());
    unfinished_ -= static_cast<u64>(unit.amount);
    for (Rejection const& rejection : result.get<std::vector<Rejection>>()) {
      if (!invalid_ || rejection.row < invalid_->row) invalid_ = rejection;
    }
  }

  void record_sealed(cluster::Message const& sealed) override { ledger_.add(sealed); }

  [[nodiscard]] cluster::Outlook outlook() const override {
    std::string summary = fmt::format("{} of {} {}s saved", ledger_.rows - ledger_.skipped.size(),
                                      total(), plan_.noun);
    if (!ledger_.skipped.empty())
      summary += fmt::format(", {} skipped as invalid (see /rejected)", ledger_.skipped.size());
    for (auto const& [name, words] : plan_.counts) {
      if (!words.empty()) summary += fmt::format(", {} {}", ledger_.counts.at(name), words);
    }
    return {cost_of(invalid_ ? total() - ledger_.rows : unfinished_), summary};
  }

  [[nodiscard]] store::Tables tables() const override {
    store::Tables tables = ledger_.tables(plan_.input);
    tables["recipe"] = recipe_table(plan_);
    return tables;
  }

  void complete(store::Results& results) const override {
    results.notes = plan_.notes;
    results.bulk = {total(), plan_.layout.datasets, extents_of(results.tables)};
  }

 private:
  [[nodiscard]] u64 total() const { return plan_.input.rows(); }
  [[nodiscard]] double cost_of(u64 count) const {
    return static_cast<double>(count) * plan_.layout.row_seconds;
  }

  [[nodiscard]] std::vector<std::string> part_files() const {
    std::vector<std::string> names;
    std::error_code absent;
    for (auto const& file : std::filesystem::directory_iterator(output_ / "parts", absent)) {
      std::string const name = file.path().filename();
      if (name.starts_with("rows-")) names.push_back("parts/" + name);
    }
    return names;
  }

  Plan plan_;
  std::filesystem::path output_;
  Ledger ledger_;
  bool has_shrunk_ = false;
  u64 ranks_ = 1;
  u64 least_rows_ = 1;
  double expected_rows_ = 0;
  u64 next_row_ = 0;
  u64 unissued_ = 0;
  u64 unfinished_ = 0;
  std::set<u64> running_;  ///< units' first rows
  std::optional<Rejection> invalid_;
};

}  // namespace

std::unique_ptr<Job> make_job(Plan plan, Setting const& setting) {
  return std::make_unique<RowCampaign>(std::move(plan), setting);
}

}  // namespace cyclotome::workloads::rows
