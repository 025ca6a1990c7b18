add_library(pitchwise_mock_driver MODULE mock_driver.cpp)
target_link_libraries(pitchwise_mock_driver PRIVATE -Wl,--no-as-needed pitchwise_cuda ${CMAKE_DL_LIBS})
target_link_libraries(pitchwise_mock_driver PRIVATE fmt::fmt)

add_executable(pitchwise_gpu_host_bench main.cpp)
set_target_properties(pitchwise_gpu_host_bench PROPERTIES OUTPUT_NAME pitchwise-gpu-host-bench)
target_link_libraries(pitchwise_gpu_host_bench PRIVATE pitchwise_harness)
add_dependencies(pitchwise_gpu_host_bench pitchwise_mock_driver)
