#include "workloads/rows/ledger.hpp"

#include <fmt/format.h>

#include "cluster/log.hpp"

namespace cyclotome::workloads::rows {

using store::column;
using store::column_of;
using store::Extent;
using store::Integers;
using store::mapped;
using store::Texts;

void Ledger::add(Sealed const& sealed) {
  parts[sealed.name] = sealed.part;
  for (auto const& [name, count] : sealed.part.counts) counts[name] += count;
  for (Extent const& extent : sealed.extents) {
    extents[extent.first_row] = extent;
    rows += extent.rows;
  }
  for (Rejection const& rejection : sealed.skipped) skipped[rejection.row] = rejection.reason;
}

void Ledger::reopen(u64 row) {
  Extent const whole = extents.extract(std::prev(extents.upper_bound(row))).mapped();
  u64 const before = row - whole.first_row;
  for (Extent const& piece :
       {Extent{whole.first_row, before, whole.part, whole.offset},
        Extent{row + 1, whole.rows - before - 1, whole.part, whole.offset + before + 1}}) {
    if (piece.rows > 0) extents[piece.first_row] = piece;
  }
  skipped.erase(row);
  --rows;
}

std::pair<u64, u64> Ledger::gap_from(u64 row, u64 end) const {
  auto next = extents.lower_bound(row);
  for (; next != extents.end() && next->first == row; ++next) row += next->second.rows;
  return {row, next == extents.end() ? end : next->first};
}

store::Tables Ledger::tables(Input const& input) const {
  auto const key = [](auto const& entry) { return entry.first; };
  store::Tables tables{
      {"inputs", input.table()},
      {"parts",
       {{"file", column_of<Texts>(parts, key)},
        {"sha256", column_of<Texts>(parts, mapped(&Part::sha256))},
        {"bytes", column_of<Integers>(parts, mapped(&Part::bytes))}}},
      {"extents",
       {{"first_row", column_of<Integers>(extents, key)},
        {"rows", column_of<Integers>(extents, mapped(&Extent::rows))},
        {"part", column_of<Texts>(extents, mapped(&Extent::part))},
        {"offset", column_of<Integers>(extents, mapped(&Extent::offset))}}},
      {"rejected",
       {{"row", column_of<Integers>(skipped, key)},
        {"file",
         column_of<Texts>(skipped,
                          [&](auto const& entry) { return input.source_of(entry.first).path; })},
        {"position", column_of<Integers>(skipped,
                                         [&](auto const& entry) {
                                           return entry.first -
                                                  input.source_of(entry.first).first_row;
                                         })},
        {"reason", column_of<Texts>(skipped, [](auto const& entry) { return entry.second; })}}}};
  for (auto const& count : counts) {
    tables["parts"][count.first] = column_of<Integers>(parts, [&](auto const& entry) {
      return entry.second.counts.contains(count.first) ? entry.second.counts.at(count.first) : 0;
    });
  }
  return tables;
}

Ledger Ledger::restore(store::Tables const& tables, std::filesystem::path const& output) {
  std::map<std::string, Sealed> kept;
  store::Table const& table = tables.at("parts");
  for (std::size_t i = 0; std::string const& name : column<Texts>(table, "file")) {
    Part part{column<Texts>(table, "sha256").at(i), column<Integers>(table, "bytes").at(i), {}};
    for (auto const& [heading, values] : table) {
      if (heading != "bytes" && std::holds_alternative<Integers>(values))
        part.counts[heading] = std::get<Integers>(values).at(i);
    }
    ++i;
    if (std::error_code error; std::filesystem::file_size(output / name, error) == part.bytes) {
      kept[name] = {name, part, {}, {}};
    } else {
      cluster::log_warning(fmt::format("{} is {}; its rows will be redone",
                                       (output / name).string(), error ? "missing" : "damaged"));
    }
  }
  for (Extent const& extent : extents_of(tables)) {
    if (kept.contains(extent.part)) kept.at(extent.part).extents.push_back(extent);
  }
  Ledger ledger;
  for (auto const& [name, sealed] : kept) ledger.add(sealed);
  auto const& reasons = column<Texts>(tables.at("rejected"), "reason");
  for (std::size_t i = 0; u64 const row : column<Integers>(tables.at("rejected"), "row")) {
    auto const next = ledger.extents.upper_bound(row);
    if (next != ledger.extents.begin() &&
        row < std::prev(next)->first + std::prev(next)->second.rows)
      ledger.skipped[row] = reasons.at(i);
    ++i;
  }
  return ledger;
}

std::vector<Extent> extents_of(store::Tables const& tables) {
  store::Table const& table = tables.at("extents");
  std::vector<Extent> extents;
  for (std::string const& part : column<Texts>(table, "part")) {
    auto const integer = [&](char const* name) {
      return column<Integers>(table, name).at(extents.size());
    };
    extents.push_back({integer("first_row"), integer("rows"), part, integer("offset")});
  }
  return extents;
}

std::vector<std::string> verify_parts(std::filesystem::path const& output,
                                      store::Results const& results) {
  std::vector<std::string> problems;
  auto const& digests = column<Texts>(results.tables.at("parts"), "sha256");
  for (std::size_t i = 0;
       std::string const& name : column<Texts>(results.tables.at("parts"), "file")) {
    std::filesystem::path const path = output / name;
    std::string const& digest = digests.at(i++);
    if (!std::filesystem::exists(path)) {
      problems.push_back(path.string() + " is missing; run the deck again to redo its rows");
      continue;
    }
    try {
      if (store::part_digest(path) != digest)
        throw std::runtime_error("it differs from its digest");
    } catch (std::runtime_error const& error) {
      problems.push_back(
          fmt::format("{} has been altered ({}); delete it and run the deck again to redo its rows",
                      path.string(), error.what()));
    }
  }
  return problems;
}

}  // namespace cyclotome::workloads::rows
