# The command looks for this program in its own folder.
add_executable(pitchwise_bench main.cpp)
target_link_libraries(pitchwise_bench PRIVATE pitchwise_harness pitchwise_flags)
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(pitchwise_bench PROPERTIES
  OUTPUT_NAME pitchwise-bench INSTALL_RPATH "$ORIGIN/${lib_from_bin}")
install(TARGETS pitchwise_bench)
