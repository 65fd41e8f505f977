# The library: the mathematics, with no MPI, HDF5 or YAML.
function(cyclotome_add_library target)
  set(sources
      mersenne/ntt_squarer.cpp
      mersenne/fp64_squarer.cpp
      mersenne/trial_factoring.cpp
      mersenne/direct_squarer.cpp
      mersenne/factors.cpp
      mersenne/primality.cpp
      mersenne/shape.cpp
      mersenne/squarer.cpp
      field/self_check.cpp
      device/description.cpp)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PUBLIC PkgConfig::GMP PRIVATE PkgConfig::PRIMESIEVE)
  cyclotome_holds_kernels(${target})
endfunction()
cyclotome_add_library(cyclotome_library)
# These have no team kernels, so the race-checking build does without them.
target_sources(cyclotome_library PRIVATE curve/batch.cpp curve/fixed_base.cpp curve/self_check.cpp curve/pairing.cpp
               kzg/blob_domain.cpp kzg/fk20.cpp kzg/prover.cpp kzg/rows.cpp kzg/setup.cpp kzg/types.cpp
               kzg/verifier.cpp kzg/workouts.cpp ntt/fft.cpp)
target_link_libraries(cyclotome_library PRIVATE OpenSSL::Crypto)

add_library(
  cyclotome_jobs STATIC
  cluster/dispatcher.cpp
  cluster/log.cpp
  cluster/progress.cpp
  cluster/runner.cpp
  cluster/world.cpp
  deck/deck.cpp
  deck/text.cpp
  deck/value.cpp
  store/bulk.cpp
  store/digest.cpp
  store/files.cpp
  store/hdf5.cpp
  store/results.cpp
  workloads/kzg/batch.cpp
  workloads/kzg/beacon_json.cpp
  workloads/kzg/binary_formats.cpp
  workloads/kzg/campaign.cpp
  workloads/kzg/checks.cpp
  workloads/kzg/export.cpp
  workloads/kzg/hdf5_formats.cpp
  workloads/kzg/hex.cpp
  workloads/kzg/input.cpp
  workloads/kzg/settings.cpp
  workloads/kzg/setup_file.cpp
  workloads/kzg/text_formats.cpp
  workloads/kzg/worker.cpp
  workloads/mersenne/benchmarks.cpp
  workloads/mersenne/campaign.cpp
  workloads/mersenne/costs.cpp
  workloads/mersenne/exponents.cpp
  workloads/mersenne/export.cpp
  workloads/mersenne/findings.cpp
  workloads/mersenne/self_tests.cpp
  workloads/mersenne/settings.cpp
  workloads/mersenne/worker.cpp
  workloads/workload.cpp)
target_link_libraries(
  cyclotome_jobs
  PUBLIC cyclotome_library fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto HDF5::HDF5 Threads::Threads
  PRIVATE MPI::MPI_CXX PkgConfig::PRIMESIEVE PkgConfig::YAML spdlog::spdlog)

add_executable(
  cyclotome
  cli/bench.cpp
  cli/check.cpp
  cli/export.cpp
  cli/main.cpp
  cli/ranks.cpp
  cli/request.cpp
  cli/run.cpp
  cli/selftest.cpp)
target_link_libraries(cyclotome PRIVATE cyclotome_jobs CLI11::CLI11)
target_compile_definitions(cyclotome PRIVATE CYCLOTOME_VERSION="${PROJECT_VERSION}")
set_target_properties(cyclotome PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS cyclotome)

# Nothing above the library is hot, and this builds it in half the time.
target_compile_options(cyclotome_jobs PUBLIC $<$<CONFIG:Release>:-O1>)
# Hex is the exception: a blob is a quarter of a million digits.
set_source_files_properties(workloads/kzg/hex.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
