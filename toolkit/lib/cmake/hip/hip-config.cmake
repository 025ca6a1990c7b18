# find_package(hip), on the software device.
get_filename_component(hip_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(hip_INCLUDE_DIR "${hip_ROOT_DIR}/include")
set(hip_INCLUDE_DIRS "${hip_INCLUDE_DIR}")
set(hip_LIBRARIES hip::host hip::device)
set(HIP_PLATFORM amd)
set(HIP_HIPCC_EXECUTABLE "${hip_ROOT_DIR}/bin/hipcc")
if(TARGET hip::host)
  return()
endif()

add_library(hip::amdhip64 SHARED IMPORTED)
get_filename_component(hip_library "${hip_ROOT_DIR}/../libamdhip64.so.7" ABSOLUTE)
set_target_properties(hip::amdhip64 PROPERTIES IMPORTED_LOCATION "${hip_library}"
  INTERFACE_INCLUDE_DIRECTORIES "${hip_INCLUDE_DIR}" INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__=1)
add_library(hip::host INTERFACE IMPORTED)
set_target_properties(hip::host PROPERTIES INTERFACE_LINK_LIBRARIES hip::amdhip64)
# For projects whose C++ compiler is hipcc or amdclang++.
add_library(hip::device INTERFACE IMPORTED)
set_target_properties(hip::device PROPERTIES INTERFACE_LINK_LIBRARIES hip::host
  INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-x hip>")
