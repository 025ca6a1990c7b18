if(NOT TARGET pitchwise_kernel_bench OR NOT PITCHWISE_BUILD_CLI)
  return()
endif()

add_executable(pitchwise_check_bench copies.cpp growth.cpp kernels.cpp main.cpp ../kernels/jobs.cpp)
set_target_properties(pitchwise_check_bench PROPERTIES OUTPUT_NAME pitchwise-check-bench)
add_dependencies(pitchwise_check_bench pitchwise_bench_ptx)
target_include_directories(pitchwise_check_bench PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(pitchwise_check_bench PRIVATE
  KERNEL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/../kernels")
target_link_libraries(pitchwise_check_bench PRIVATE pitchwise_cuda fmt::fmt)
