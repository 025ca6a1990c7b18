include(${PROJECT_SOURCE_DIR}/cmake/Ptx.cmake)
if(NOT PITCHWISE_PTX_COMPILER)
  message(STATUS "The kernel benchmark is left out: clang++-19 is needed to make PTX")
  return()
endif()
find_package(OpenCL REQUIRED)

foreach(name IN ITEMS first speed)
  pitchwise_compile_ptx(${name}.ptx ${name}.cu -O3)
  configure_file(${name}.cl ${name}.cl COPYONLY)
endforeach()
pitchwise_compile_ptx(warps.ptx warps.cu -O3)

add_custom_target(pitchwise_bench_ptx DEPENDS first.ptx speed.ptx warps.ptx)

add_executable(pitchwise_kernel_bench jobs.cpp launches.cpp main.cpp runners.cpp speed.cpp)
add_dependencies(pitchwise_kernel_bench pitchwise_bench_ptx)
set_target_properties(pitchwise_kernel_bench PROPERTIES OUTPUT_NAME pitchwise-kernel-bench)
target_include_directories(pitchwise_kernel_bench PRIVATE ..)
target_compile_definitions(pitchwise_kernel_bench PRIVATE
  KERNEL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(pitchwise_kernel_bench PRIVATE pitchwise::pitchwise OpenCL::OpenCL fmt::fmt)
