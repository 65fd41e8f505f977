#include <fmt/format.h>
#include <sys/resource.h>

#include <iostream>

#include "cli/request.hpp"
#include "cluster/log.hpp"
#include "deck/input_error.hpp"
#include "workloads/mersenne/job.hpp"

namespace cyclotome::cli {
namespace {

/// Each table is a list of rows. A residue is hex text, since many readers round 64-bit numbers.
void print_json(store::Results const& results, std::ostream& out) {
  out << fmt::format(R"({{"job": "{}", "complete": {})", results.job, results.complete);
  for (auto const& [name, table] : results.tables) {
    out << ",\n" << nlohmann::json(name) << ": [";
    std::size_t const rows =
        std::visit([](auto const& values) { return values.size(); }, table.begin()->second);
    for (std::size_t row = 0; row < rows; ++row) {
      nlohmann::json object;
      for (auto const& [key, column] : table) {
        object[key] =
            std::visit([&](auto const& values) { return nlohmann::json(values.at(row)); }, column);
        if (key == "res64") object[key] = fmt::format("{:016X}", object[key].get<std::uint64_t>());
      }
      out << (row == 0 ? "\n  " : ",\n  ")
          << object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
    out << "]";
  }
  out << "}\n";
}

}  // namespace

int export_results(std::string const& output, std::string const& format, bool only_new) {
  if (only_new && format != "gimps") throw deck::InputError("--new goes with --format gimps");
  std::filesystem::path const folder = output_folder(output);
  // HDF5 keeps open each part that it has read, and reads one that it cannot open as not done.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  store::Results const results = store::load(folder);
  if (!results.complete)
    cluster::log_warning("this run is incomplete; these are its results so far");
  if (format == "json") {
    print_json(results, std::cout);
  } else if (only_new && results.job == "mersenne") {
    workloads::mersenne_job::print_new_lines(folder, results, std::cout);
  } else {
    workloads::named(results.job).print(folder, results, format, std::cout);
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return kFinished;
}

}  // namespace cyclotome::cli
