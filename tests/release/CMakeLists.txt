# What worked with release 0.1.0, frozen. A failure here means that a user's program, script or file
# has broken: mend the product, and leave these files as they are.
if(PITCHWISE_SANITIZE OR NOT PITCHWISE_BUILD_DROP_INS OR NOT PITCHWISE_BUILD_CLI)
  return()
endif()
if(NOT PITCHWISE_PTX_COMPILER AND NOT PITCHWISE_NVCC)
  add_test(NAME release
           COMMAND sh -c "echo 'skipped: the build found no compiler for the GPU kernels' && exit 77")
  set_tests_properties(release PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

add_compile_options(-O0 -g1)
add_executable(release_cpp_api cpp_api.cpp)
add_executable(release_c_api c_api.c)
add_executable(release_race race.c)
target_link_libraries(release_cpp_api PRIVATE pitchwise::pitchwise)
target_link_libraries(release_c_api PRIVATE pitchwise::pitchwise pitchwise_cuda)
target_link_libraries(release_race PRIVATE pitchwise_cuda)
foreach(language IN ITEMS cpp c)
  add_test(NAME release_${language}_api
           COMMAND pitchwise_cli run -- $<TARGET_FILE:release_${language}_api>)
endforeach()

# The benchmark gives timings only for a driver that passes for a card's.
add_library(release_mock_driver MODULE ../gpu/other_driver.c)
target_compile_definitions(release_mock_driver PRIVATE _GNU_SOURCE)
target_link_options(release_mock_driver PRIVATE LINKER:--no-as-needed LINKER:--disable-new-dtags)
target_link_libraries(release_mock_driver PRIVATE pitchwise_cuda ${CMAKE_DL_LIBS})
set_target_properties(release_mock_driver PROPERTIES
  C_VISIBILITY_PRESET default EXPORT_COMPILE_COMMANDS OFF)

find_package(Python3 3.10 REQUIRED)
set(python Python3::Interpreter -B)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME release_exports
         COMMAND ${python} ${here}/exports.py ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
add_test(NAME release_command
         COMMAND ${python} ${here}/command.py $<TARGET_FILE:pitchwise_cli>
                 $<TARGET_FILE:release_race> $<TARGET_FILE:release_cpp_api>)
if(TARGET pitchwise_bench)
  add_test(NAME release_bench
           COMMAND ${python} ${here}/benchmark.py $<TARGET_FILE:pitchwise_cli>
                   $<TARGET_FILE:release_mock_driver> ${PROJECT_SOURCE_DIR}/bench/report.py)
endif()

if(PITCHWISE_BUILD_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
  add_test(NAME release_python
           COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider --pitchwise
                   ${here}/python_api.py)
  set_tests_properties(release_python PROPERTIES
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
