# CUDA C++ to PTX with clang alone: no toolkit is needed, and none of its output gets here.
include_guard(GLOBAL)
find_program(PITCHWISE_PTX_COMPILER clang++-19 DOC "The clang that compiles our kernels to PTX")

# pitchwise_compile_ptx(OUTPUT SOURCE [OPTIONS...]), for callers who have checked that there is a
# PITCHWISE_PTX_COMPILER. The source can use CUDA's qualifiers and index variables.
function(pitchwise_compile_ptx output source)
  get_filename_component(source ${source} ABSOLUTE)
  get_filename_component(output ${output} ABSOLUTE BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
  get_filename_component(name ${output} NAME)
  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${name}.d)
  set(qualifiers global device shared constant)
  list(TRANSFORM qualifiers REPLACE ".+" "-D__\\0__=__attribute__((\\0))")
  add_custom_command(
    OUTPUT ${output} DEPENDS ${source} DEPFILE ${depfile} VERBATIM
    COMMAND ${PITCHWISE_PTX_COMPILER} -x cuda -std=c++20 --cuda-device-only -nocudainc -nocudalib
            --cuda-gpu-arch=sm_80 --cuda-feature=+ptx78 -Wall -Wno-unknown-cuda-version
            -include __clang_cuda_builtin_vars.h ${qualifiers} ${ARGN}
            -MD -MF ${depfile} -S ${source} -o ${output})
endfunction()
