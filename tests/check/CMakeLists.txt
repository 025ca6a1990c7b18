# The checker: in the native API, in the drop-ins, and through the command.
pitchwise_test(check_native SOURCES native_test.cpp USES pitchwise::pitchwise GTest::gmock)
target_include_directories(test_check_native PRIVATE ..)
target_compile_options(test_check_native PRIVATE -O0 -g1)

if(PITCHWISE_BUILD_DROP_INS)
  pitchwise_test(check_driver
    SOURCES checked.cpp memory_test.cpp order_test.cpp random_test.cpp
    USES pitchwise_test_driver)
  add_dependencies(test_check_driver pitchwise_drop_ins)
  target_compile_definitions(test_check_driver PRIVATE
    JOURNAL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/journals")
endif()

# A sanitized library cannot be loaded into Python, or into a program that lacks its runtime.
if(PITCHWISE_BUILD_DROP_INS AND PITCHWISE_BUILD_CLI AND NOT PITCHWISE_SANITIZE)
  find_package(Python3 3.10 REQUIRED)
  add_test(NAME check_command
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py
                   $<TARGET_FILE:pitchwise_cli> ${CMAKE_C_COMPILER})
  foreach(suite IN ITEMS conformance gpu)
    add_test(NAME checked_${suite}
             COMMAND pitchwise_cli check -- $<TARGET_FILE:test_${suite}> --gtest_brief=1)
  endforeach()
endif()
