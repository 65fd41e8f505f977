# The library: the mathematics, with no MPI, HDF5 or YAML.
cyclotome_sources(sources mersenne ntt modexp curve kzg field device)
add_library(cyclotome_library STATIC ${sources})
target_include_directories(
  cyclotome_library PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/src>"
                           $<INSTALL_INTERFACE:include>)
target_link_libraries(cyclotome_library PUBLIC PkgConfig::GMP
                      PRIVATE PkgConfig::PRIMESIEVE OpenSSL::Crypto Threads::Threads)
cyclotome_holds_kernels(cyclotome_library)

# What other projects link. Unlike our own program, they include Kokkos.
add_library(cyclotome_with_kokkos INTERFACE)
add_library(cyclotome::cyclotome ALIAS cyclotome_with_kokkos)
set_target_properties(cyclotome_with_kokkos PROPERTIES EXPORT_NAME cyclotome)
target_link_libraries(cyclotome_with_kokkos INTERFACE cyclotome_library Kokkos::kokkos)
target_compile_features(cyclotome_with_kokkos INTERFACE cxx_std_20)
if(Kokkos_ENABLE_CUDA)
  target_compile_options(cyclotome_with_kokkos INTERFACE --expt-relaxed-constexpr)
endif()

include(CMakePackageConfigHelpers)
set(package lib/cmake/cyclotome)
write_basic_package_version_file(cyclotomeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS cyclotome_library cyclotome_with_kokkos EXPORT cyclotomeTargets ARCHIVE DESTINATION lib)
install(EXPORT cyclotomeTargets NAMESPACE cyclotome:: DESTINATION ${package})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cyclotome DESTINATION include)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/cyclotomeConfig.cmake ${CMAKE_CURRENT_LIST_DIR}/LibraryDependencies.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/cyclotomeConfigVersion.cmake DESTINATION ${package})
