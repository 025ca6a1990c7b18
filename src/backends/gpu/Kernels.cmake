# The kernels are embedded as PTX, which the driver compiles for any GPU from Turing on.
include(${PROJECT_SOURCE_DIR}/cmake/Ptx.cmake)
set(PITCHWISE_NVCC "" CACHE FILEPATH "Compiles the GPU kernels in place of clang")
if(NOT PITCHWISE_NVCC AND NOT PITCHWISE_PTX_COMPILER)
  find_program(found_nvcc nvcc NO_CACHE)
  set(PITCHWISE_NVCC ${found_nvcc})
endif()

set(source ${CMAKE_CURRENT_LIST_DIR}/kernels/kernels.cu)
set(ptx ${CMAKE_CURRENT_BINARY_DIR}/backends/gpu/kernels.ptx)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/backends/gpu)
if(PITCHWISE_NVCC)
  add_custom_command(OUTPUT ${ptx} DEPENDS ${source} DEPFILE ${ptx}.d VERBATIM
    COMMAND ${PITCHWISE_NVCC} -std=c++17 -arch=compute_75 -MD -MF ${ptx}.d -ptx ${source} -o ${ptx}
    COMMAND ${CMAKE_COMMAND} -DNVCC=${PITCHWISE_NVCC} -DPTX=${ptx} -P ${CMAKE_CURRENT_LIST_DIR}/OldestPtx.cmake)
elseif(PITCHWISE_PTX_COMPILER)
  pitchwise_compile_ptx(${ptx} ${source} -O3 --no-cuda-gpu-arch=sm_80 --cuda-gpu-arch=sm_75)
else()
  message(WARNING "GPUs cannot be opened with this build: their kernels need clang++-19 or nvcc")
  return()
endif()
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/embedded.cpp PROPERTIES
  OBJECT_DEPENDS ${ptx} COMPILE_DEFINITIONS PITCHWISE_KERNELS_FILE="${ptx}")
