# These call kernels' own code on the host, which a GPU build compiles for the device.
if(NOT Kokkos_ENABLE_CUDA)
  add_executable(kernel_tests field/montgomery_test.cpp field/mersenne_fields_test.cpp field/word_field_test.cpp field/division_test.cpp
                              mersenne/divisor_tests_test.cpp ntt/butterflies_test.cpp)
  target_link_libraries(kernel_tests PRIVATE test_main cyclotome_library)
  cyclotome_holds_kernels(kernel_tests)
  add_test(NAME kernels COMMAND kernel_tests)

  cyclotome_sources(sources mersenne)
  # Linked first, these stand in for the library's own copies.
  add_library(race_checked OBJECT ${sources} ../src/modexp/wide.cpp ../src/ntt/team_kernels.cpp)
  target_link_libraries(race_checked PUBLIC cyclotome_library)
  cyclotome_holds_kernels(race_checked)
  target_compile_definitions(race_checked PUBLIC CYCLOTOME_CHECK_RACES)
  target_compile_options(race_checked PRIVATE $<$<CONFIG:Release>:-O1>)
  add_executable(race_tests device/races_test.cpp device/batch_races_test.cpp mersenne/sieve_test.cpp)
  target_link_libraries(race_tests PRIVATE test_main race_checked)
  cyclotome_holds_kernels(race_tests)
  add_test(NAME races COMMAND race_tests)
endif()

add_executable(curve_tests curve/g1_test.cpp kzg/fk20_test.cpp kzg/prover_test.cpp ntt/plan_test.cpp
                           modexp/plan_test.cpp mersenne/sieve_test.cpp)
target_link_libraries(curve_tests PRIVATE test_main cyclotome_library)
cyclotome_holds_kernels(curve_tests)
foreach(area curve plan fk20 prover sieve)
  add_test(NAME ${area} COMMAND curve_tests "[${area}]")
endforeach()

add_executable(batch_tests ntt/schedule_test.cpp ntt/transformer_test.cpp modexp/exponentiator_test.cpp)
target_link_libraries(batch_tests PRIVATE test_main cyclotome_library)
foreach(area ntt modexp)
  add_test(NAME ${area} COMMAND batch_tests "[${area}]~[long]")
  add_test(NAME long_batched_${area} COMMAND batch_tests "[${area}][long]")
  set_tests_properties(long_batched_${area} PROPERTIES LABELS long TIMEOUT 7200)
endforeach()

add_python_test(ntt_job workloads/test_ntt.py "not long")
add_python_test(modexp_job workloads/test_modexp.py "not long")
add_python_test(library library "not long")
add_python_test(long_library library long)
add_test(NAME long_points COMMAND curve_tests "[long_plan]")
set_tests_properties(long_library long_points PROPERTIES LABELS long TIMEOUT 7200)
