# cmake -DNVCC=PATH -DPTX=FILE -P OldestPtx.cmake
# nvcc marks its output with its own version of PTX, which older drivers refuse whatever it holds.
# This lowers the mark to that of CUDA 12.8, and has the assembler confirm that the text needs no more.
set(oldest 8.7)
file(READ ${PTX} text)
string(REGEX MATCH "\n\\.version ([0-9.]+)" directive "${text}")
if(CMAKE_MATCH_1 VERSION_GREATER oldest)
  string(REPLACE "${directive}" "\n.version ${oldest}" text "${text}")
  file(WRITE ${PTX} "${text}")
  execute_process(COMMAND ${NVCC} -arch=sm_75 -cubin ${PTX} -o ${PTX}.cubin RESULT_VARIABLE failed)
  file(REMOVE ${PTX}.cubin)
  if(failed)
    file(REMOVE ${PTX})
    message(FATAL_ERROR "${NVCC} writes kernels that need more than PTX ${oldest}; build with clang")
  endif()
endif()
