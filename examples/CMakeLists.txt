# Also a project of its own, against an installed Pitchwise:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build/examples && ctest --test-dir build/examples
cmake_minimum_required(VERSION 3.22)
project(pitchwise_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(pitchwise 0.1 REQUIRED)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

enable_testing()
set(expect ${CMAKE_CURRENT_SOURCE_DIR}/expect.sh)
foreach(name IN ITEMS demo descriptors device kernel views)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE pitchwise::pitchwise)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()

if(TARGET pitchwise_cli)
  set(PITCHWISE_COMMAND $<TARGET_FILE:pitchwise_cli>)
else()
  find_program(PITCHWISE_COMMAND pitchwise REQUIRED)
endif()
foreach(name IN ITEMS driver_api kv_cache)
  add_executable(example_${name} ${name}.c)
  target_link_libraries(example_${name} PRIVATE ${CMAKE_DL_LIBS})
  # A sanitized driver needs the C++ part of the runtime, and has its own types for the parameters.
  if(PITCHWISE_SANITIZE)
    target_compile_options(example_${name} PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
    set_target_properties(example_${name} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
  add_test(NAME example_${name} COMMAND ${PITCHWISE_COMMAND} run -- $<TARGET_FILE:example_${name}>)
endforeach()
target_link_libraries(example_kv_cache PRIVATE pitchwise::pitchwise)

foreach(name IN ITEMS device driver_api kernel kv_cache)
  add_test(NAME checked_${name} COMMAND ${expect} "^pitchwise: clean"
                                        ${PITCHWISE_COMMAND} check -- $<TARGET_FILE:example_${name}>)
endforeach()

if(NOT PITCHWISE_SANITIZE)  # MPI is not built for the sanitizers
  add_subdirectory(mpi)
endif()
