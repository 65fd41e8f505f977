#include "cli/request.hpp"

#include <fmt/format.h>

#include "cluster/log.hpp"
#include "cyclotome/device/description.hpp"
#include "deck/input_error.hpp"

namespace cyclotome::cli {
namespace {

/// Also refuses keys that the workload does not know.
workloads::Workload const& workload_of(deck::Value const& root) {
  deck::Names names;
  deck::Names keys{"job", "output", "checkpoint_seconds", "time_limit", "device", "disk_limit"};
  deck::Value const* const job = root.find("job");
  for (workloads::Workload const& workload : workloads::all()) names.push_back(workload.name);
  for (workloads::Workload const& workload : workloads::all()) {
    // With no job named, the likeliest mistake is in the spelling of `job` itself.
    if (job == nullptr || workload.name == names[job->choice(names)])
      keys.append_range(workload.keys);
  }
  root.allow_only(keys);
  return workloads::all()[root.at("job", "mersenne").choice(names)];
}

bool slurm_gave_gpus() {
  return std::ranges::any_of(
      std::array{"SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE"}, [](char const* name) {
        char const* const value = std::getenv(name);
        // The first two list the GPUs' numbers, and the last counts them.
        return value != nullptr && *value != '\0' &&
               (std::string_view(name).ends_with("GPUS") || std::string_view(value) != "0");
      });
}

void check_device(deck::Value const& root) {
  enum Choice : std::size_t { automatic, cpu, gpu };
  deck::Value const* const device = root.find("device");
  std::size_t const choice = device == nullptr ? automatic : device->choice({"auto", "cpu", "gpu"});
  deck::Value const& place = device == nullptr ? root : *device;
  if (device::describe().is_gpu) {
    if (choice == cpu)
      place.fail("this cyclotome was built for a GPU; use a CPU build, or `device: auto`");
  } else if (choice == gpu || (choice == automatic && slurm_gave_gpus())) {
    place.fail(
        fmt::format("{}this cyclotome was built without GPU support; build it against a Kokkos "
                    "with CUDA, or write `device: cpu`",
                    choice == gpu ? "" : "Slurm has given this job GPUs, but "));
  }
}

}  // namespace

Request::Request(DeckArguments const& arguments)
    : deck(deck::load(arguments.path, arguments.overrides)), workload(workload_of(deck.root)) {
  deck::Value const& folder = deck.root.at("output", "out/my_run");
  output = folder.text();
  std::error_code ignored;
  if (std::filesystem::exists(output, ignored) && !std::filesystem::is_directory(output, ignored)) {
    folder.fail(fmt::format("{} is a file; name a folder", output.string()));
  }
  if (deck::Value const* const seconds = deck.root.find("checkpoint_seconds"))
    checkpoint_seconds = seconds->positive_real();
  if (deck::Value const* const limit = deck.root.find("time_limit")) time_limit = limit->seconds();
}

void Request::read_job() {
  check_device(deck.root);
  std::optional<store::Results> earlier;
  if (std::error_code ignored; std::filesystem::exists(store::results_path(output), ignored)) {
    try {
      earlier = store::load_or_spare(output, cluster::log_warning);
    } catch (std::runtime_error const& error) {
      refuse_folder(fmt::format("{}; put back a good copy", error.what()));
    }
  }
  workloads::Setting setting{output, earlier ? &*earlier : nullptr, {}};
  if (earlier && earlier->job != workload.name)
    setting.refuse_change(fmt::format("job was {} and is now {}", earlier->job, workload.name));
  deck::Value const* const limit = deck.root.find("disk_limit");
  if (limit != nullptr) setting.disk_limit = limit->bytes();
  try {
    job = workload.read(deck.root, setting);
  } catch (std::out_of_range const&) {
    if (!earlier) throw;
    refuse_folder(fmt::format("{} lacks a table that a run needs to go on; put back a good copy",
                              store::results_path(output).string()));
  }
  resumes = earlier.has_value();
  is_finished = earlier && earlier->complete && !job->has_work();
  if (limit != nullptr && !is_finished && limit->bytes() < job->disk_bytes()) {
    limit->fail(fmt::format("this run needs about {}B; raise the limit, or ask for less",
                            cluster::format_count(job->disk_bytes())));
  }
}

void Request::refuse_folder(std::string_view problem) const {
  deck.root.find("output")->fail(fmt::format("{}, or name another folder", problem));
}

std::filesystem::path output_folder(std::string const& name) {
  std::filesystem::path folder = name;
  if (store::results_path(folder.parent_path()) == folder) folder = folder.parent_path();
  if (!std::filesystem::exists(store::results_path(folder))) {
    throw deck::InputError(fmt::format("there is no {}; name a run's output folder",
                                       store::results_path(folder).string()));
  }
  return folder;
}

}  // namespace cyclotome::cli
