# libFuzzer on the PTX parser and compiler, in the asan preset. The test is a short run. For a long
# one that keeps what it finds, run the test once, then from build/asan/tests/fuzz:
#   mkdir -p corpus && ../../bin/fuzz_ptx -max_len=16384 -max_total_time=3600 corpus seeds

# Declared in every build, so that the linter sees them.
add_executable(fuzz_ptx EXCLUDE_FROM_ALL ptx_fuzzer.cpp)
target_link_libraries(fuzz_ptx PRIVATE pitchwise_ptx)
target_link_options(fuzz_ptx PRIVATE -fsanitize=fuzzer)
add_executable(fuzz_ptx_seeds EXCLUDE_FROM_ALL write_seeds.cpp)
target_link_libraries(fuzz_ptx_seeds PRIVATE pitchwise_test_forms)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT PITCHWISE_SANITIZE MATCHES "address")
  return()
endif()
set_target_properties(fuzz_ptx fuzz_ptx_seeds PROPERTIES EXCLUDE_FROM_ALL OFF)

# AddressSanitizer has idle stand-ins for the coverage hooks, so other programs still link. The
# stack's depth is left out because it is a thread-local variable of the runtime, not a hook.
target_compile_options(pitchwise_ptx PRIVATE
  -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth)

add_dependencies(fuzz_ptx_seeds pitchwise_test_ptx)

add_test(NAME fuzz_seeds COMMAND fuzz_ptx_seeds ${CMAKE_CURRENT_SOURCE_DIR}/samples
                                 ${CMAKE_CURRENT_BINARY_DIR}/../kernels/ptx)
add_test(NAME fuzz COMMAND fuzz_ptx -seed=1 -max_len=16384 -max_total_time=10 -timeout=20
                           -verbosity=0 -print_final_stats=1 seeds)
set_tests_properties(fuzz_seeds PROPERTIES FIXTURES_SETUP fuzz)
set_tests_properties(fuzz PROPERTIES FIXTURES_REQUIRED fuzz)
