#include <fmt/ranges.h>

#include "cli/request.hpp"
#include "cluster/log.hpp"
#include "cyclotome/device/description.hpp"

namespace cyclotome::cli {

int check(DeckArguments const& arguments) {
  Request request(arguments);
  request.read_job();
  request.job->start(1);

  fmt::print("job: {}\n{}\n", request.workload.name, fmt::join(request.job->plan(), "\n"));
  fmt::print("output: {}{}\n", request.output.string(),
             request.resumes ? ", with " + request.job->outlook().summary : "");
  fmt::print("device memory: about {}B a rank\n",
             cluster::format_count(request.job->device_bytes()));
  fmt::print("disk: about {}B\n", cluster::format_count(request.job->disk_bytes()));
  // The costs of a GPU are fit to compare with each other, but have not been timed.
  if (!device::describe().is_gpu) {
    fmt::print("time: at most about {} on one core\n",
               cluster::format_duration(request.job->outlook().cost_left));
  }
  return kFinished;
}

}  // namespace cyclotome::cli
