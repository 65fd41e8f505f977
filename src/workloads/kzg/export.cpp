#include <cstring>
#include <list>

#include "deck/input_error.hpp"
#include "workloads/kzg/hex.hpp"
#include "workloads/kzg/job.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

constexpr std::uint64_t kRowsAtOnce = 4096;

/// Quoted, and never taken by a spreadsheet for a formula.
std::string csv_text(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (char const letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

/// What is unknown, or was not done, is left empty.
std::string field_of(std::string_view dataset, std::span<std::uint8_t const> bytes) {
  if (dataset == "source/file")
    return csv_text(std::string(bytes.begin(), std::ranges::find(bytes, 0)));
  if (std::ranges::count(bytes, 0xff) == std::ssize(bytes)) return {};
  if (bytes.size() > sizeof(std::uint64_t)) return "0x" + to_hex(bytes);
  std::uint64_t number = 0;
  std::memcpy(&number, bytes.data(), bytes.size());
  return std::to_string(number);
}

}  // namespace

void print(std::filesystem::path const& output, store::Results const& /*results*/,
           std::string const& format, std::ostream& out) {
  if (format != "csv")
    throw deck::InputError(fmt::format("a kzg run has no {} format; use csv or json", format));
  std::vector<std::string> names;
  std::list<store::RowReader> readers;
  out << "row";
  for (std::string const name :
       {"source/file", "source/position", "source/slot", "source/index", "done", "commitments",
        "versioned_hashes", "blob_proofs", "valid"}) {
    if (!store::RowReader::exists(store::results_path(output), name)) continue;
    names.push_back(name);
    readers.emplace_back(store::results_path(output), name);
    out << ',' << name.substr(name.find('/') + 1);
  }
  out << '\n';
  std::uint64_t const total = readers.front().shape()[0];
  for (std::uint64_t first = 0; first < total; first += kRowsAtOnce) {
    std::vector<std::string> lines(std::min(kRowsAtOnce, total - first));
    for (std::size_t column = 0; store::RowReader const& reader : readers) {
      store::Bytes const bytes = reader.read(first, lines.size());
      for (std::size_t i = 0; i < lines.size(); ++i) {
        lines[i] += ',' + field_of(names[column], std::span(bytes).subspan(i * reader.row_bytes(),
                                                                           reader.row_bytes()));
      }
      ++column;
    }
    for (std::size_t i = 0; i < lines.size(); ++i) out << first + i << lines[i] << '\n';
  }
}

}  // namespace cyclotome::workloads::kzg_job
