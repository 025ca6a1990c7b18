# find_package(hiprtc), on the software device.
get_filename_component(hiprtc_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET hiprtc::hiprtc)
  add_library(hiprtc::hiprtc SHARED IMPORTED)
  get_filename_component(hiprtc_library "${hiprtc_ROOT_DIR}/../libhiprtc.so.7" ABSOLUTE)
  set_target_properties(hiprtc::hiprtc PROPERTIES IMPORTED_LOCATION "${hiprtc_library}"
    INTERFACE_INCLUDE_DIRECTORIES "${hiprtc_ROOT_DIR}/include")
endif()
