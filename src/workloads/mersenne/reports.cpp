#include "workloads/mersenne/reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

namespace cyclotome::workloads::mersenne_job {

Reports::Stamp Reports::Stamp::now() {
  return {CYCLOTOME_VERSION, static_cast<u64>(std::time(nullptr))};
}

u32 Reports::number_of(gimps::Form const& form) {
  auto const [entry, is_new] = numbers_.try_emplace(form.dump(), forms_.size());
  if (is_new) forms_.push_back({entry->first, gimps::claimed_bits(form)});
  return entry->second;
}

void Reports::add(u32 exponent, gimps::Form form, Factors const& factors, std::string const& id,
                  Stamp const& stamp) {
  gimps::sign(form, stamp.version, id);
  rows_.emplace(exponent, ReportRow{exponent, number_of(form), stamp.time, text_of(factors)});
}

Reports::Levels Reports::claimed_levels(u32 exponent) const {
  Levels levels;
  for (auto [row, end] = rows_.equal_range(exponent); row != end; ++row) {
    auto const [from_bits, to_bits] = forms_.at(row->second.form).claimed_bits;
    for (int level = from_bits + 1; level <= to_bits; ++level) levels.set(level);
  }
  return levels;
}

bool Reports::names(u32 exponent, mpz_class const& factor) const {
  auto const [first, end] = rows_.equal_range(exponent);
  return std::any_of(first, end, [&](auto const& row) {
    return std::ranges::count(factors_in(row.second.factors), factor) > 0;
  });
}

void Reports::each(std::function<void(std::string const&, ReportRow const&)> const& f) const {
  u32 last_exponent = 0;
  int ordinal = 0;
  for (auto const& [exponent, row] : rows_) {
    ordinal = std::exchange(last_exponent, exponent) == exponent ? ordinal + 1 : 1;
    f(fmt::format("{} {} {}", exponent, ordinal, row.timestamp), row);
  }
}

std::string Reports::line_of(ReportRow const& row) const {
  return gimps::result_line(gimps::Form::parse(forms_.at(row.form).text), row.exponent,
                            factors_in(row.factors), row.timestamp);
}

// Forms are numbered anew in order of exponent, so that the tables do not depend on timing.
void Reports::write(store::Tables& tables) const {
  store::Table& table = tables["reports"] = table_of(rows_);
  store::Texts texts;
  std::map<u64, u64> renumbered;
  for (u64& number : std::get<store::Integers>(table.at("form"))) {
    auto const [entry, is_new] = renumbered.try_emplace(number, texts.size());
    if (is_new) texts.push_back(forms_.at(number).text);
    number = entry->second;
  }
  tables["report_forms"] = {{"json", std::move(texts)}};
}

void Reports::read(store::Tables const& tables) {
  for (std::string const& text : store::column<store::Texts>(tables.at("report_forms"), "json"))
    number_of(gimps::Form::parse(text));
  for (ReportRow& row : rows_of<ReportRow>(tables, "reports"))
    rows_.emplace_hint(rows_.end(), row.exponent, std::move(row));
}

}  // namespace cyclotome::workloads::mersenne_job
