# Kokkos with CUDA looks for the toolkit. CMake 3.25's finder then fails without this library,
# which CUDA 13 no longer has and nothing here uses.
if(CMAKE_VERSION VERSION_LESS 3.26 AND NOT TARGET CUDA::nvToolsExt)
  add_library(CUDA::nvToolsExt INTERFACE IMPORTED)
endif()
find_package(Kokkos REQUIRED)
if(Kokkos_INCLUDE_DIRS MATCHES "trilinos$")
  # Debian's Kokkos 3.4 exports a wrong include path.
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx gmp)
pkg_check_modules(PRIMESIEVE REQUIRED IMPORTED_TARGET primesieve)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-cpp)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
