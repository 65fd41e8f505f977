#include "cli/ranks.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/commands.hpp"
#include "cluster/log.hpp"
#include "cyclotome/device/description.hpp"

namespace cyclotome::cli {

int with_device(cluster::World const& world, std::function<int()> const& command) {
  try {
    device::Runtime const runtime;
    return command();
  } catch (std::exception const& error) {
    cluster::log_error(fmt::format("rank {} ({}): {}", world.rank(), world.host(), error.what()));
    world.abort(kFailed);
  }
}

RankNames introduce_ranks(cluster::World const& world) {
  device::Description const own = device::describe();
  RankNames names;
  std::set<std::string> gpus;
  for (cluster::Message const& rank :
       world.gather({{"host", world.host()}, {"device", own.name}})) {
    std::string const& host = names.hosts.emplace_back(rank.at("host"));
    std::string const& device = names.devices.emplace_back(rank.at("device"));
    names.full.push_back(fmt::format("rank {} on {}, {}", names.full.size(), host, device));
    cluster::log_info(names.full.back());
    if (own.is_gpu && !gpus.insert(device).second) {
      cluster::log_warning(names.full.back() +
                           " shares its GPU with another rank; start one rank to a GPU");
    }
  }
  return names;
}

}  // namespace cyclotome::cli
