# What the program needs, beyond the library.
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
