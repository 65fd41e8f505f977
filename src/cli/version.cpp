#include <fmt/format.h>
#include <gmp.h>

#include "cli/commands.hpp"
#include "cluster/world.hpp"
#include "cyclotome/device/description.hpp"

namespace cyclotome::cli {

std::string version() {
  return fmt::format("cyclotome {} ({})\n{}, GMP {}, {}", CYCLOTOME_VERSION, device::back_end(),
                     cluster::mpi_version(), gmp_version, CYCLOTOME_LIBRARIES);
}

}  // namespace cyclotome::cli
