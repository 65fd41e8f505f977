find_package(Catch2 REQUIRED)

add_library(test_main STATIC main.cpp)
target_include_directories(test_main PUBLIC .)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_compile_options(test_main PUBLIC $<$<CONFIG:Release>:-O1>)
target_include_directories(test_main PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(test_main PUBLIC CATCH2_MAJOR_VERSION=${Catch2_VERSION_MAJOR})

add_executable(unit_tests deck/deck_test.cpp deck/text_test.cpp mersenne/primality_test.cpp
                          mersenne/squarer_test.cpp mersenne/trial_factoring_test.cpp store/results_test.cpp
                          store/bulk_test.cpp kzg/official_cases_test.cpp)
target_link_libraries(unit_tests PRIVATE test_main cyclotome_jobs PkgConfig::YAML)
foreach(area deck store squarer primality factoring residues official)
  add_test(NAME ${area} COMMAND unit_tests "[${area}]~[long]")
endforeach()
foreach(area fp64 ntt residues)
  add_test(NAME long_${area} COMMAND unit_tests "[${area}][long]")
  set_tests_properties(long_${area} PROPERTIES LABELS long TIMEOUT 7200)
endforeach()

# These call kernels' own code on the host, which a GPU build compiles for the device.
if(NOT Kokkos_ENABLE_CUDA)
  add_executable(kernel_tests field/montgomery_test.cpp field/mersenne_fields_test.cpp
                              mersenne/divisor_tests_test.cpp ntt/butterflies_test.cpp)
  target_link_libraries(kernel_tests PRIVATE test_main cyclotome_library)
  cyclotome_holds_kernels(kernel_tests)
  add_test(NAME kernels COMMAND kernel_tests)

  cyclotome_add_library(race_checked)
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

add_executable(failing_rank cluster/failing_rank.cpp)
target_link_libraries(failing_rank PRIVATE cyclotome_jobs)

find_package(Python3 REQUIRED)
function(add_python_test name path marks)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider -m ${marks}
                                ${CMAKE_CURRENT_SOURCE_DIR}/${path})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT CYCLOTOME_BUILD=${PROJECT_BINARY_DIR})
endfunction()
add_python_test(kzg_job workloads/test_kzg.py "not long")
add_python_test(mersenne_job workloads/test_mersenne.py "not long")
add_python_test(cli cli "not long")
add_python_test(cluster cluster "not long")
add_python_test(long_kzg_job workloads/test_kzg.py long)
set_tests_properties(long_kzg_job PROPERTIES LABELS long)
