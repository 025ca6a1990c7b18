option(PITCHWISE_BUILD_BENCH "Build the program behind `pitchwise bench`; needs OpenMP" ON)
if(NOT PITCHWISE_BUILD_BENCH AND NOT PITCHWISE_BUILD_PEERS)
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2 REQUIRED)

# The workloads and the timing, shared by `pitchwise bench` and the peer benchmark.
add_library(pitchwise_harness STATIC
  harness/catalog.cpp harness/comparison.cpp harness/pages.cpp harness/pitchwise_calls.cpp
  harness/report.cpp harness/row_loop.cpp harness/shapes.cpp harness/verify.cpp harness/workload.cpp
  gpu/catalog.cpp gpu/comparison.cpp gpu/driver.cpp gpu/implementations.cpp gpu/report.cpp
  gpu/sweep.cpp)
target_include_directories(pitchwise_harness PUBLIC . ../src)
target_link_libraries(pitchwise_harness
  PUBLIC pitchwise::pitchwise fmt::fmt ${CMAKE_DL_LIBS}
  PRIVATE OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json)

if(PITCHWISE_BUILD_CLI AND PITCHWISE_BUILD_BENCH)
  add_subdirectory(command)
endif()

if(NOT PITCHWISE_SANITIZE)  # it replaces operator new, as the sanitizers do
  add_executable(pitchwise_planning planning.cpp)
  set_target_properties(pitchwise_planning PROPERTIES OUTPUT_NAME pitchwise-planning)
  target_link_libraries(pitchwise_planning PRIVATE pitchwise::pitchwise fmt::fmt)
endif()

# For scripts/gpu-check, which compiles cub/batched_copy.cu on the machine with the card.
add_executable(pitchwise_cub_bench cub/main.cpp)
set_target_properties(pitchwise_cub_bench PROPERTIES OUTPUT_NAME pitchwise-cub-bench)
target_link_libraries(pitchwise_cub_bench PRIVATE pitchwise_harness)
if(NOT PITCHWISE_BUILD_TESTS OR PITCHWISE_SANITIZE)
  set_target_properties(pitchwise_cub_bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(PITCHWISE_BUILD_PEERS)
  add_library(pitchwise_direct MODULE python/direct.cpp)
  target_include_directories(pitchwise_direct PRIVATE .)
  target_link_libraries(pitchwise_direct PRIVATE pitchwise::pitchwise)
  add_subdirectory(device)
  add_subdirectory(gpu_host)
  add_subdirectory(kernels)
  add_subdirectory(check)
  add_subdirectory(specialists)
  add_subdirectory(peers)
endif()
