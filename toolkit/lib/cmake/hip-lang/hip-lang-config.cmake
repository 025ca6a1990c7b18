# CMake's HIP language loads this, and links every target of that language with what it names.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/hip-config.cmake")
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip::host)
