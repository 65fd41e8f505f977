# What the program needs, beyond the library.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "cyclotome needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Set CXX to a newer one. Only kernels go through nvcc; see docs/building.md.")
endif()
if(Kokkos_ENABLE_CUDA)
  # These would link through nvcc's host compiler, whose standard library is older than ours.
  set_property(TARGET Kokkos::kokkoscore PROPERTY INTERFACE_LINK_OPTIONS)
endif()

pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-cpp)
# For its CRC-32, which on a short row is two to five times as fast as zlib's.
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
