#include "cli/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>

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

std::vector<cluster::RankName> introduce_ranks(cluster::World const& world) {
  device::Description const own = device::describe();
  std::vector<cluster::RankName> names;
  for (cluster::Message const& rank :
       world.gather({{"host", world.host()}, {"device", own.name}})) {
    names.push_back({rank.at("host"), rank.at("device")});
    cluster::log_info(names.back().full(names.size() - 1));
  }
  if (own.is_gpu) std::ranges::for_each(shared_gpu_warnings(names), cluster::log_warning);
  return names;
}

}  // namespace cyclotome::cli
