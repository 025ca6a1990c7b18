# Programs built from source. A sanitized library cannot be loaded into one that lacks its runtime.
if(NOT PITCHWISE_BUILD_DROP_INS OR NOT PITCHWISE_BUILD_CLI OR PITCHWISE_SANITIZE)
  return()
endif()

find_package(Python3 3.10 REQUIRED)
foreach(name IN ITEMS cache command host kernel_bugs linking manners programs projects vendor)
  add_test(NAME source_${name}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py
                   $<TARGET_FILE:pitchwise_cli> ${PITCHWISE_VENDOR_HEADERS})
endforeach()
set_tests_properties(source_vendor PROPERTIES SKIP_RETURN_CODE 77)
