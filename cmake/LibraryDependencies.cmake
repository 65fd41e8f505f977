# What the library needs. An installed copy of this file serves find_package(cyclotome).

# Kokkos with CUDA looks for the toolkit. CMake 3.25's finder then fails without this library,
# which CUDA 13 no longer has and nothing here uses.
if(CMAKE_VERSION VERSION_LESS 3.26 AND NOT TARGET CUDA::nvToolsExt)
  add_library(CUDA::nvToolsExt INTERFACE IMPORTED)
endif()
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
endif()
if(Kokkos_INCLUDE_DIRS MATCHES "trilinos$")
  # Debian's Kokkos 3.4 exports a wrong include path.
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx gmp)
pkg_check_modules(PRIMESIEVE REQUIRED IMPORTED_TARGET primesieve)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
