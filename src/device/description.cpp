#include "cyclotome/device/description.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "cyclotome/device/portability.hpp"

namespace cyclotome::device {

#ifdef KOKKOS_ENABLE_CUDA
/// The compute capability that the kernels were compiled for, as in 90.
constexpr int kArchitecture = std::min({__CUDA_ARCH_LIST__}) / 10;
#endif

Runtime::Runtime() {
#ifdef KOKKOS_ENABLE_CUDA
  // Kokkos would abort with a backtrace.
  int count = 0;
  if (cudaError_t const error = cudaGetDeviceCount(&count); error != cudaSuccess) {
    throw std::runtime_error(std::string("this build needs an NVIDIA GPU and found none (") +
                             cudaGetErrorString(error) +
                             "); run it on a GPU node, or build for the CPU");
  }
  int newest = 0;
  for (int id = 0; id < count; ++id) {
    int major = 0;
    int minor = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, id);
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, id);
    newest = std::max(newest, 10 * major + minor);
  }
  if (newest < kArchitecture) {
    throw std::runtime_error("this build is for sm_" + std::to_string(kArchitecture) +
                             " GPUs and found only sm_" + std::to_string(newest) +
                             "; build it against a Kokkos for these cards");
  }
#endif
  Kokkos::initialize();
}

Runtime::~Runtime() { Kokkos::finalize(); }

#ifdef KOKKOS_ENABLE_CUDA

Description describe() {
  if (!Kokkos::is_initialized()) return {"GPU", true, true, 30e9};
  int const id = Space().cuda_device();
  cudaDeviceProp const& properties = Space().cuda_device_prop();
  std::ostringstream name;
  name << properties.name << " GPU-" << std::hex << std::setfill('0');
  for (int i = 0; i < 16; ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) name << '-';
    name << std::setw(2) << (properties.uuid.bytes[i] & 0xff);
  }
  // The ratio is 2 on data-centre cards, and 32 or more on the others.
  int fp32_per_fp64 = 0;
  cudaDeviceGetAttribute(&fp32_per_fp64, cudaDevAttrSingleToDoublePrecisionPerfRatio, id);
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return {name.str(), true, fp32_per_fp64 <= 4, 0.6 * static_cast<double>(free)};
}

#else

Description describe() {
  // Modest, since every core may have a rank of its own.
  constexpr double kTableBytes = 420e6;
#ifdef FP_FAST_FMA
  bool const fast_fp64 = true;
#else
  bool const fast_fp64 = false;
#endif
  if (!Kokkos::is_initialized()) return {"CPU", false, fast_fp64, kTableBytes};
  int const threads =
      Space().concurrency();  // NOLINT(readability-static-accessed-through-instance)
  return {"CPU (" + std::string(Space::name()) + ", " + std::to_string(threads) +
              (threads == 1 ? " thread)" : " threads)"),
          false, fast_fp64, kTableBytes};
}

#endif

std::string back_end() {
  std::ostringstream text;
  text << "Kokkos " << KOKKOS_VERSION / 10000 << '.' << KOKKOS_VERSION / 100 % 100 << ' '
       << Space::name();
#ifdef KOKKOS_ENABLE_CUDA
  text << ' ' << CUDART_VERSION / 1000 << '.' << CUDART_VERSION / 10 % 100 << " for sm_"
       << kArchitecture;
#endif
  return text.str();
}

}  // namespace cyclotome::device
