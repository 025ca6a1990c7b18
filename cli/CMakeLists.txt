find_package(CLI11 2 REQUIRED)

add_executable(pitchwise_cli main.cpp shape_flags.cpp)
set_target_properties(pitchwise_cli PROPERTIES OUTPUT_NAME pitchwise)
target_link_libraries(pitchwise_cli PRIVATE pitchwise_harness CLI11::CLI11)
