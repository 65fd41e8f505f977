find_package(Catch2 REQUIRED)

add_library(test_main STATIC main.cpp)
target_include_directories(test_main PUBLIC .)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_compile_options(test_main PUBLIC $<$<CONFIG:Release>:-O1>)
target_include_directories(test_main PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(test_main PUBLIC CATCH2_MAJOR_VERSION=${Catch2_VERSION_MAJOR})

find_package(Python3 REQUIRED)
# Any further arguments are a command that wraps the test.
function(add_python_test name path marks)
  add_test(NAME ${name} COMMAND ${ARGN} ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider
                                -m ${marks} ${CMAKE_CURRENT_SOURCE_DIR}/${path})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT CYCLOTOME_BUILD=${PROJECT_BINARY_DIR})
endfunction()

add_executable(unit_tests deck/deck_test.cpp deck/text_test.cpp store/results_test.cpp store/bulk_test.cpp
                          store/checkpoint_test.cpp cluster/status_test.cpp kzg/official_cases_test.cpp)
target_link_libraries(unit_tests PRIVATE test_main cyclotome_jobs PkgConfig::YAML)
foreach(area deck store runner official)
  add_test(NAME ${area} COMMAND unit_tests "[${area}]~[long]")
endforeach()

add_executable(toy_job cluster/toy_job.cpp)
target_link_libraries(toy_job PRIVATE cyclotome_jobs)
add_library(faults MODULE cluster/faults.cpp)

add_python_test(kzg_job workloads/test_kzg.py "not long")
add_python_test(cli cli "not long")
add_python_test(project project "not long")
add_python_test(cluster cluster "not long and not slurm")
add_python_test(slurm cluster slurm ${PROJECT_SOURCE_DIR}/scripts/private-slurm)
set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77)
add_python_test(long_cluster cluster long)
add_python_test(long_kzg_job workloads/test_kzg.py long)
set_tests_properties(long_cluster long_kzg_job PROPERTIES LABELS long TIMEOUT 7200)

include(kernels.cmake)
include(mersenne.cmake)
# Each takes about 7 GB.
set_tests_properties(long_fp64 long_ntt long_batched_ntt PROPERTIES RESOURCE_LOCK memory)

if(TARGET race_checked)
  # It compiles the library's sources again, which need no second linting.
  set_target_properties(race_checked PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
endif()

# Only scripts/fuzz builds it, with clang.
add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/readers.cpp)
target_link_libraries(fuzz_readers PRIVATE cyclotome_jobs)
if(CYCLOTOME_FUZZ)
  target_compile_options(cyclotome_jobs PUBLIC -fsanitize=fuzzer-no-link,address,undefined
                                               -fno-sanitize-recover=all -gline-tables-only)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer,address,undefined)
  target_compile_options(cyclotome_library PRIVATE -O0)
endif()
