#include "workloads/rows/input.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "deck/input_error.hpp"

namespace cyclotome::workloads::rows {
namespace {

std::string stamp_of(std::string const& path, std::string const& reading) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0)
    throw deck::InputError(fmt::format("{}: cannot be read: {}", path, std::strerror(errno)));
  return fmt::format("{} bytes, changed {}.{:09}, {}", file.st_size, file.st_mtim.tv_sec,
                     file.st_mtim.tv_nsec, reading);
}

}  // namespace

Input Input::of_files(std::vector<std::string> const& paths, std::string const& reading,
                      store::Results const* earlier,
                      std::function<Measures(std::string const&)> const& measure) {
  std::map<std::pair<std::string, std::string>, Measures> known;
  if (earlier != nullptr) {
    for (Source const& source : from_table(earlier->tables.at("inputs")).sources_)
      known[{source.path, source.stamp}] = source.measures;
  }
  Input input;
  for (std::string const& path : paths) {
    std::string const stamp = stamp_of(path, reading);
    auto const found = known.find({path, stamp});
    input.add(path, stamp, found != known.end() ? found->second : measure(path));
  }
  return input;
}

Input Input::made_up(std::string const& name, std::string const& stamp, Measures measures) {
  Input input;
  input.add(name, stamp, measures);
  return input;
}

Input Input::from_table(store::Table const& table) {
  using store::column;
  Input input;
  for (std::size_t i = 0; std::string const& path : column<store::Texts>(table, "file")) {
    input.add(path, column<store::Texts>(table, "stamp").at(i),
              {column<store::Integers>(table, "rows").at(i),
               column<store::Integers>(table, "width").at(i)});
    ++i;
  }
  return input;
}

store::Table Input::table() const {
  using store::column_of;
  using store::Integers;
  return {{"file", column_of<store::Texts>(sources_, &Source::path)},
          {"stamp", column_of<store::Texts>(sources_, &Source::stamp)},
          {"first_row", column_of<Integers>(sources_, &Source::first_row)},
          {"rows", column_of<Integers>(sources_, [](auto const& s) { return s.measures.rows; })},
          {"width", column_of<Integers>(sources_, [](auto const& s) { return s.measures.width; })}};
}

void Input::add(std::string const& path, std::string const& stamp, Measures measures) {
  sources_.push_back({path, stamp, rows(), measures});
}

u64 Input::rows() const {
  return sources_.empty() ? 0 : sources_.back().first_row + sources_.back().measures.rows;
}

Source const& Input::source_of(u64 row) const {
  return *std::prev(std::ranges::upper_bound(sources_, row, {}, &Source::first_row));
}

std::vector<Span> Input::spans(u64 first_row, u64 count) const {
  std::vector<Span> spans;
  for (u64 row = first_row; row < first_row + count; row += spans.back().rows) {
    Source const& source = source_of(row);
    u64 const position = row - source.first_row;
    spans.push_back({source.path, position,
                     std::min(first_row + count - row, source.measures.rows - position)});
  }
  return spans;
}

}  // namespace cyclotome::workloads::rows
