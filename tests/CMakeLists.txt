find_package(GTest REQUIRED)

add_library(pitchwise_test_support STATIC
  support/arena.cpp support/engines.cpp support/gpu.cpp support/model.cpp)
target_include_directories(pitchwise_test_support PUBLIC .)
target_link_libraries(pitchwise_test_support PUBLIC pitchwise_internals hwy::hwy GTest::gmock GTest::gtest)
if(PITCHWISE_BUILD_DROP_INS)
  set(drop_in_folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pitchwise)
endif()
set_source_files_properties(support/gpu.cpp driver/driver.cpp PROPERTIES
  COMPILE_DEFINITIONS DROP_IN_FOLDER="${drop_in_folder}")
if(PITCHWISE_SANITIZE MATCHES "thread")  # every target shares out its work alike
  set_source_files_properties(support/engines.cpp PROPERTIES COMPILE_DEFINITIONS BEST_TARGET_ONLY)
endif()

add_library(pitchwise_test_main STATIC support/main.cpp)
target_link_libraries(pitchwise_test_main PUBLIC GTest::gtest)
set(gtest_flags --gtest_brief=1 --exit-77-if-skipped)

function(pitchwise_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;USES")
  add_executable(test_${name} ${test_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${test_USES} pitchwise_test_main)
  pitchwise_compile_together(test_${name})
  add_test(NAME ${name} COMMAND test_${name} ${gtest_flags})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

pitchwise_test(unit
  SOURCES unit/base/checked_test.cpp unit/cpu/choice_test.cpp unit/cpu/pool_test.cpp
          unit/cpu/threads_test.cpp
          unit/cpu/topology_test.cpp unit/plan/hazards_test.cpp unit/plan/helpers_test.cpp
 unit/plan/join_test.cpp
          unit/plan/overlap_test.cpp
  USES pitchwise_test_support)
pitchwise_test(conformance
  SOURCES conformance/batches_test.cpp conformance/blocks_test.cpp conformance/cases_test.cpp
          conformance/descriptors_test.cpp
          conformance/streams_test.cpp conformance/views_test.cpp
  USES pitchwise_test_support)

# These see only what a user sees: the public headers and the shared library.
pitchwise_test(api
  SOURCES api/concurrency_test.cpp api/descriptor_errors_test.cpp api/device_test.cpp
          api/launch_test.cpp api/limits_test.cpp api/view_test.cpp abi/layout_test.cpp
  USES pitchwise::pitchwise GTest::gmock Threads::Threads)
target_include_directories(test_api PRIVATE .)
if(NOT PITCHWISE_SANITIZE)  # the sanitizers bring their own operator new
  pitchwise_test(memory SOURCES api/memory_test.cpp USES pitchwise::pitchwise)
endif()

add_subdirectory(kernels)
add_subdirectory(fuzz)
add_subdirectory(check)
add_subdirectory(release)

# The drop-ins, loaded by path. Of our sources these tests see only the vendors' structs.
if(PITCHWISE_BUILD_DROP_INS)
  add_library(pitchwise_test_driver STATIC driver/driver.cpp)
  target_include_directories(pitchwise_test_driver PUBLIC . ../include ../src)
  target_link_libraries(pitchwise_test_driver PUBLIC GTest::gmock Threads::Threads ${CMAKE_DL_LIBS})
  # They call through types of their own, as any client does; and they are quicker to run than to
  # optimise.
  target_compile_options(pitchwise_test_driver PUBLIC
    -O0 $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  pitchwise_test(driver
    SOURCES driver/copies_test.cpp driver/devices_test.cpp driver/graph_memory_test.cpp
            driver/graphs_test.cpp
            driver/launches_test.cpp driver/memory_test.cpp driver/modules_test.cpp
            driver/process_test.cpp driver/programs_test.cpp driver/streams_test.cpp
            driver/textures_test.cpp driver/virtual_memory_test.cpp
    USES pitchwise_test_driver)
  if(PITCHWISE_SANITIZE)  # the short runs leave out the other versions of ROCm; `all` builds them
    add_dependencies(test_driver pitchwise_cuda pitchwise_hip7 pitchwise_hiprtc7)
  else()
    add_dependencies(test_driver pitchwise_drop_ins)
  endif()

  # The GPU back end, with the CUDA drop-in for its driver.
  pitchwise_test(gpu
    SOURCES gpu/blocks_test.cpp gpu/c_calls_test.cpp gpu/device_test.cpp gpu/driver_rules_test.cpp
    USES pitchwise_test_driver pitchwise_test_support)
  add_dependencies(test_gpu pitchwise_cuda)
  add_dependencies(test_conformance pitchwise_cuda)
endif()

# The vendors' own headers, where scripts/vendor-headers has fetched them. Each HIP release needs a
# program of its own, since they use the same names.
set(PITCHWISE_VENDOR_HEADERS ${PROJECT_SOURCE_DIR}/build/vendor CACHE PATH
    "Holds cuda/, cuda12/, hip5/ and hip7/ with the vendors' headers, and nvcc/")
add_subdirectory(source)
foreach(hip IN ITEMS hip5 hip7)
  pitchwise_test(vendor_${hip}
    SOURCES abi/drop_in_layouts_test.cpp abi/vendor_headers_test.cpp USES pitchwise::pitchwise)
  target_include_directories(test_vendor_${hip} PRIVATE ../src)
  foreach(folder IN ITEMS cuda ${hip})
    file(GLOB present CONFIGURE_DEPENDS ${PITCHWISE_VENDOR_HEADERS}/${folder})
    if(present)
      string(REGEX REPLACE "[0-9]" "" vendor ${folder})
      string(TOUPPER ${vendor} vendor)
      target_include_directories(test_vendor_${hip} SYSTEM PRIVATE ${present})
      target_compile_definitions(test_vendor_${hip} PRIVATE HAVE_${vendor}_HEADERS)
    endif()
  endforeach()
endforeach()

# ThreadSanitizer cannot see into the OpenMP runtime, which the benchmark's row loop uses.
if(PITCHWISE_BUILD_CLI)
  if(NOT TARGET pitchwise_bench OR PITCHWISE_SANITIZE MATCHES "thread")
    set(cli_flags --without-bench)
  endif()
  add_test(NAME cli COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/cli.sh $<TARGET_FILE:pitchwise_cli>
                            ${cli_flags})
endif()
if(PITCHWISE_BUILD_CLI AND NOT PITCHWISE_SANITIZE)
  add_test(NAME run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/run.sh $<TARGET_FILE:pitchwise_cli>
                            ${CMAKE_C_COMPILER})
  set_tests_properties(run PROPERTIES SKIP_RETURN_CODE 77)
endif()
if(TARGET pitchwise_bench AND NOT PITCHWISE_SANITIZE)
  add_test(NAME install
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/install.sh ${PROJECT_SOURCE_DIR}
                   ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
endif()

if(NOT PITCHWISE_SANITIZE)
  add_test(NAME assemble
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/assemble.sh ${PITCHWISE_VENDOR_HEADERS}/nvcc
                   ${PROJECT_BINARY_DIR}/src/backends/gpu/kernels.ptx
                   ${PROJECT_SOURCE_DIR}/src/backends/gpu/kernels/kernels.cu)
  set_tests_properties(assemble PROPERTIES SKIP_RETURN_CODE 77)
endif()
if(TARGET pitchwise_bench AND PITCHWISE_BUILD_DROP_INS AND NOT PITCHWISE_SANITIZE)
  add_test(NAME gpu_check
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/gpu-check.sh ${PROJECT_SOURCE_DIR}
                   ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER} ${PITCHWISE_VENDOR_HEADERS}/nvcc
                   "$<$<BOOL:${PITCHWISE_BUILD_PYTHON}>:${Python_EXECUTABLE}>")
  set_tests_properties(gpu_check PROPERTIES SKIP_RETURN_CODE 77)
endif()
