# These call kernels' own code on the host, which a GPU build compiles for the device.
if(NOT Kokkos_ENABLE_CUDA)
  add_executable(kernel_tests field/montgomery_test.cpp field/mersenne_fields_test.cpp
                              mersenne/divisor_tests_test.cpp ntt/butterflies_test.cpp)
  target_link_libraries(kernel_tests PRIVATE test_main cyclotome_library)
  cyclotome_holds_kernels(kernel_tests)
  add_test(NAME kernels COMMAND kernel_tests)

  cyclotome_add_library(race_checked mersenne field device)
  target_compile_definitions(race_checked PUBLIC CYCLOTOME_CHECK_RACES)
  target_compile_options(race_checked PRIVATE $<$<CONFIG:Release>:-O1>)
  add_executable(race_tests device/races_test.cpp)
  target_link_libraries(race_tests PRIVATE test_main race_checked)
  add_test(NAME races COMMAND race_tests)
endif()

add_executable(curve_tests curve/g1_test.cpp kzg/fk20_test.cpp kzg/prover_test.cpp ntt/fft_test.cpp)
target_link_libraries(curve_tests PRIVATE test_main cyclotome_library)
cyclotome_holds_kernels(curve_tests)
foreach(area curve fft fk20 prover)
  add_test(NAME ${area} COMMAND curve_tests "[${area}]")
endforeach()
