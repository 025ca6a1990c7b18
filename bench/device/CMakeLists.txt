find_package(OpenCL REQUIRED)

add_executable(pitchwise_device_bench large.cpp main.cpp scale.cpp tiny.cpp)
set_target_properties(pitchwise_device_bench PROPERTIES OUTPUT_NAME pitchwise-device-bench)
target_include_directories(pitchwise_device_bench PRIVATE ..)
target_link_libraries(pitchwise_device_bench PRIVATE
  pitchwise::pitchwise pitchwise_cuda OpenCL::OpenCL fmt::fmt)
