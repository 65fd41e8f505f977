include(${PROJECT_SOURCE_DIR}/cmake/Library.cmake)

cyclotome_sources(sources cluster deck gimps store workloads)
add_library(cyclotome_jobs STATIC ${sources})
target_link_libraries(
  cyclotome_jobs
  PUBLIC cyclotome_library fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto HDF5::HDF5 Threads::Threads
  PRIVATE MPI::MPI_CXX PkgConfig::DEFLATE PkgConfig::PRIMESIEVE PkgConfig::YAML spdlog::spdlog)

cyclotome_sources(sources cli)
add_executable(cyclotome ${sources})
target_link_libraries(cyclotome PRIVATE cyclotome_jobs CLI11::CLI11)
string(JOIN ", " libraries "HDF5 ${HDF5_VERSION}" "yaml-cpp ${YAML_VERSION}"
       "primesieve ${PRIMESIEVE_VERSION}" "OpenSSL ${OPENSSL_VERSION}" "libdeflate ${DEFLATE_VERSION}"
       "CLI11 ${CLI11_VERSION}" "fmt ${fmt_VERSION}" "spdlog ${spdlog_VERSION}"
       "nlohmann-json ${nlohmann_json_VERSION}")
target_compile_definitions(cyclotome PRIVATE CYCLOTOME_LIBRARIES="${libraries}")
target_compile_definitions(cyclotome_jobs PUBLIC CYCLOTOME_VERSION="${PROJECT_VERSION}")
set_target_properties(cyclotome PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_target_properties(cyclotome PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(Kokkos_ENABLE_CUDA)
  # See cli/cuda_driver.cpp.
  target_compile_definitions(cyclotome PRIVATE CYCLOTOME_DEFERS_DRIVER)
  target_link_options(cyclotome PRIVATE LINKER:--as-needed)
endif()

install(TARGETS cyclotome)
install(DIRECTORY ../inputs ../jobs ../docs DESTINATION share/cyclotome USE_SOURCE_PERMISSIONS)
install(PROGRAMS ../scripts/plot_campaign.py DESTINATION share/cyclotome)

# Nothing above the library is hot, and this builds it in half the time.
target_compile_options(cyclotome_jobs PUBLIC $<$<CONFIG:Release>:-O1>)
# Hex is the exception: a blob is a quarter of a million digits.
set_source_files_properties(deck/hex.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# Tracking scopes keeps every lane's value in memory. Without it, and at -O2, a sanitized squaring
# is five times as fast. The race tests run their own copies of these kernels, which keep that check.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  set_source_files_properties(
    mersenne/fp64_squarer.cpp mersenne/ntt_squarer.cpp mersenne/trial_factoring.cpp modexp/wide.cpp
    ntt/team_kernels.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize-address-use-after-scope")
endif()

# Most of the time goes on the same few headers, so a folder's files are compiled as one. The lint
# build does that for the library too; clang's analyzer looks into files of this name.
set_target_properties(cyclotome_jobs cyclotome PROPERTIES UNITY_BUILD ON)
foreach(target cyclotome_library cyclotome_jobs cyclotome)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    if(CYCLOTOME_LINT_WHOLE_TARGETS)
      set(folder ${target})
    endif()
    string(MAKE_C_IDENTIFIER "UnifiedSource/${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endforeach()
