# The checker: in the native API, in the drop-ins, and through the command.
pitchwise_test(check_native SOURCES native_test.cpp USES pitchwise::pitchwise GTest::gmock)
target_include_directories(test_check_native PRIVATE ..)
target_compile_options(test_check_native PRIVATE -O0 -g1)

pitchwise_test(check_models SOURCES models_test.cpp USES pitchwise_observers)
target_include_directories(test_check_models PRIVATE ..)

if(PITCHWISE_BUILD_DROP_INS)
  pitchwise_test(check_driver
    SOURCES checked.cpp memory_test.cpp order_test.cpp random_test.cpp written_test.cpp
    USES pitchwise_test_driver)
  add_dependencies(test_check_driver pitchwise_cuda pitchwise_hip7)
  pitchwise_test(check_mixed SOURCES mixed_test.cpp USES pitchwise_test_driver pitchwise::pitchwise)
  add_dependencies(test_check_mixed pitchwise_cuda pitchwise_hip7)
  set_source_files_properties(checked.cpp PROPERTIES COMPILE_DEFINITIONS
    JOURNAL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/journals")
endif()

# A sanitized library cannot be loaded into Python, or into a program that lacks its runtime.
if(PITCHWISE_BUILD_DROP_INS AND PITCHWISE_BUILD_CLI AND NOT PITCHWISE_SANITIZE)
  find_package(Python3 3.10 REQUIRED)
  add_test(NAME check_command
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py
                   $<TARGET_FILE:pitchwise_cli> ${CMAKE_C_COMPILER})
  # The cases that are left out cannot be clean: they race, ask for what the device lacks, or end a
  # child without exit().
  set(expect_clean ${PROJECT_SOURCE_DIR}/examples/expect.sh "^pitchwise: clean"
                   $<TARGET_FILE:pitchwise_cli> check
                   --suppressions ${CMAKE_CURRENT_SOURCE_DIR}/deliberate.supp)
  add_test(NAME checked_conformance
           COMMAND ${expect_clean} -- $<TARGET_FILE:test_conformance> --gtest_brief=1)
  add_test(NAME checked_gpu
           COMMAND ${expect_clean} --kernels * -- $<TARGET_FILE:test_gpu> --gtest_brief=1
                   --gtest_filter=-*.RefusesWhatItCannotDo*:*.NothingIsFreedOnce*:*OrdersOnlyItsOwn*:*.BadOnesQueue*:*IsAFault*:*OnTheCpu.*:*.AGraphOfItsMemory*:*UnlessThatRefuses*:*.ACallerNeverFills*)
endif()
