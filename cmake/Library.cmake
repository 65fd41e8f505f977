# The library: the mathematics, with no MPI, HDF5 or YAML.
function(cyclotome_add_library target)
  cyclotome_sources(sources ${ARGN})
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PUBLIC PkgConfig::GMP PRIVATE PkgConfig::PRIMESIEVE OpenSSL::Crypto)
  cyclotome_holds_kernels(${target})
endfunction()
cyclotome_add_library(cyclotome_library mersenne ntt modexp curve kzg field device)
