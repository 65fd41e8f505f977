// Launches teams of lanes on Kokkos's CUDA stream. Kokkos's own launch allows them 48 KiB of
// scratch before its version 5.2, and cannot place a kernel while the one before it ends.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "cyclotome/device/lanes.hpp"

#ifdef KOKKOS_ENABLE_CUDA

namespace cyclotome::device::detail {

template <int ResidentTeams, class Body>
__global__ void __launch_bounds__(kLanes, ResidentTeams)
    run_on_device(__grid_constant__ Body const body) {
#if __CUDA_ARCH__ >= 900
  // Teams are placed early, and wait here until all earlier work on the stream has ended.
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  body.run(blockIdx.x, threadIdx.x);
}

template <int ScratchBytes, int ResidentTeams, class Body>
void launch_on_stream(char const* label, Space const& space, int teams, Body const& body) {
  auto const check = [&](cudaError_t error) {
    if (error != cudaSuccess)
      throw std::runtime_error(std::string(label) + ": " + cudaGetErrorString(error));
  };
  auto const kernel = run_on_device<ResidentTeams, Body>;
  check(cudaSetDevice(space.cuda_device()));
  static bool const waits_for_earlier_kernels = [&] {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, ScratchBytes));
    cudaFuncAttributes compiled{};
    check(cudaFuncGetAttributes(&compiled, kernel));
    return compiled.ptxVersion >= 90;
  }();
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization, {}, {}};
  early.val.programmaticStreamSerializationAllowed = waits_for_earlier_kernels;
  cudaLaunchConfig_t const config{dim3(teams),         dim3(kLanes), ScratchBytes,
                                  space.cuda_stream(), &early,       1};
  std::uint64_t profiled = 0;
  if (Kokkos::Tools::profileLibraryLoaded()) Kokkos::Tools::beginParallelFor(label, 0, &profiled);
  check(cudaLaunchKernelEx(&config, kernel, body));
  if (Kokkos::Tools::profileLibraryLoaded()) Kokkos::Tools::endParallelFor(profiled);
}

}  // namespace cyclotome::device::detail

#endif
