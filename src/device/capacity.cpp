#include "cyclotome/device/capacity.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "cyclotome/device/portability.hpp"

namespace cyclotome::device {

double capacity_bytes() {
#ifdef KOKKOS_ENABLE_CUDA
  if (!Kokkos::is_initialized()) return std::numeric_limits<double>::infinity();
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return static_cast<double>(free);
#else
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return static_cast<double>(
      std::min<rlim_t>(limit.rlim_cur, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)));
#endif
}

}  // namespace cyclotome::device
