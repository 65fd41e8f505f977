#include <fmt/format.h>

#include "cli/request.hpp"

namespace cyclotome::cli {

int verify_output(std::string const& name) {
  std::filesystem::path const output = output_folder(name);
  store::Results const results = store::load(output);
  auto const verify = workloads::named(results.job).verify;
  std::vector<std::string> problems =
      verify != nullptr ? verify(output, results) : std::vector<std::string>();
  for (std::filesystem::path const& path : store::latest_checkpoints(output)) {
    try {
      store::read_checkpoint(path);
    } catch (std::exception const& error) {
      // A live run may have replaced or removed it meanwhile.
      if (std::filesystem::exists(path))
        problems.push_back(fmt::format("{} is damaged: {}", path.string(), error.what()));
    }
  }
  for (std::string const& problem : problems) cluster::log_error(problem);
  if (!problems.empty()) return kFailed;
  fmt::print("{}: every file is there and matches its digest; the run is {}\n", output.string(),
             results.complete ? "complete" : "incomplete");
  return kFinished;
}

}  // namespace cyclotome::cli
