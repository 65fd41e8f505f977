# What the library needs. An installed copy of this file serves find_package(cyclotome).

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
