add_executable(mersenne_tests mersenne/primality_test.cpp mersenne/squarer_test.cpp
                              mersenne/trial_factoring_test.cpp mersenne/pm1_test.cpp mersenne/proof_test.cpp
                              mersenne/convoy_test.cpp mersenne/coverage_test.cpp gimps/formats_test.cpp)
target_link_libraries(mersenne_tests PRIVATE test_main cyclotome_jobs)
foreach(area squarer primality factoring residues pm1 proof convoy gimps)
  add_test(NAME ${area} COMMAND mersenne_tests "[${area}]~[long]")
endforeach()
foreach(area fp64 ntt residues pm1)
  add_test(NAME long_${area} COMMAND mersenne_tests "[${area}][long]")
  set_tests_properties(long_${area} PROPERTIES LABELS long TIMEOUT 7200)
endforeach()

add_python_test(mersenne_job workloads/test_mersenne.py "not long")
add_python_test(gimps_job gimps "not long")
