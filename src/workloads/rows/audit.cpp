#include "workloads/rows/audit.hpp"

#include <fmt/format.h>

#include <cstring>
#include <set>

#include "cluster/log.hpp"

namespace cyclotome::workloads::rows {
namespace {

void compare_recipes(Plan const& plan, Setting const& setting) {
  store::Table const& table = setting.earlier->tables.at("recipe");
  std::map<std::string, std::pair<std::string, std::string>> values;
  for (std::size_t i = 0; std::string const& key : store::column<store::Texts>(table, "key"))
    values[key].first = store::column<store::Texts>(table, "value").at(i++);
  for (auto const& [key, value] : plan.recipe) values[key].second = value;
  auto const shown = [](std::string const& value) { return value.empty() ? "not given" : value; };
  for (auto const& [key, pair] : values) {
    if (pair.first != pair.second) {
      setting.refuse_change(fmt::format("{} was {:.200} and is now {:.200}", key, shown(pair.first),
                                        shown(pair.second)));
    }
  }
}

class Auditor {
 public:
  Auditor(Plan const& plan, Setting const& setting, Ledger const& ledger)
      : plan_(plan), setting_(setting), ledger_(ledger), read_(plan.make_reader(plan.settings)) {
    Input const earlier = Input::from_table(setting.earlier->tables.at("inputs"));
    for (Source const& source : earlier.sources())
      unchanged_.emplace(source.path, source.stamp, source.first_row);
  }

  /// The skipped rows that have changed.
  std::vector<u64> run() {
    for (auto const& [first_row, extent] : ledger_.extents) {
      u64 row = first_row;
      for (Span const& span : plan_.input.spans(first_row, extent.rows)) {
        Source const& source = plan_.input.source_of(row);
        if (!unchanged_.contains({source.path, source.stamp, source.first_row}))
          compare(span, row, extent);
        row += span.rows;
      }
    }
    return repaired_;
  }

 private:
  void compare(Span const& span, u64 first_row, store::Extent const& extent) {
    if (!std::exchange(has_announced_, true))
      cluster::log_info(span.path + " has changed; comparing it with the finished rows");
    store::RowReader const stored(setting_.output / extent.part, kFingerprints);
    for (u64 done = 0; done < span.rows; done += plan_.layout.batch_rows) {
      u64 const count = std::min(plan_.layout.batch_rows, span.rows - done);
      std::vector<u32> const now = read_({{span.path, span.position + done, count}})->fingerprints;
      store::Bytes const then =
          stored.read(extent.offset + first_row + done - extent.first_row, count);
      for (u64 i = 0; i < count; ++i) {
        if (std::memcmp(&now.at(i), &then.at(i * sizeof(u32)), sizeof(u32)) == 0) continue;
        if (!ledger_.skipped.contains(first_row + done + i)) {
          setting_.refuse_change(fmt::format("{}: {} {} is not the one that gave row {}", span.path,
                                             plan_.noun, span.position + done + i,
                                             first_row + done + i));
        }
        repaired_.push_back(first_row + done + i);
      }
    }
  }

  Plan const& plan_;
  Setting const& setting_;
  Ledger const& ledger_;
  Reader read_;
  std::set<std::tuple<std::string, std::string, u64>> unchanged_;
  std::vector<u64> repaired_;
  bool has_announced_ = false;
};

}  // namespace

Ledger audit(Plan const& plan, Setting const& setting) {
  Ledger ledger = Ledger::restore(setting.earlier->tables, setting.output);
  if (ledger.rows == ledger.skipped.size()) return {};
  compare_recipes(plan, setting);
  // A bad row at the end may have been cut off.
  while (!ledger.skipped.empty() && ledger.skipped.rbegin()->first >= plan.input.rows())
    ledger.reopen(ledger.skipped.rbegin()->first);
  store::Extent const& last = ledger.extents.rbegin()->second;
  if (last.first_row + last.rows > plan.input.rows()) {
    setting.refuse_change(fmt::format("the input now has {} {}s, and row {} has finished",
                                      plan.input.rows(), plan.noun,
                                      last.first_row + last.rows - 1));
  }
  for (u64 const row : Auditor(plan, setting, ledger).run()) ledger.reopen(row);
  return ledger;
}

store::Table recipe_table(Plan const& plan) {
  store::Texts keys;
  store::Texts values;
  for (auto const& [key, value] : plan.recipe) {
    keys.push_back(key);
    values.push_back(value);
  }
  return {{"key", keys}, {"value", values}};
}

}  // namespace cyclotome::workloads::rows
