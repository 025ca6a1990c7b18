find_package(CLI11 2 REQUIRED)

add_subdirectory(flags)

add_executable(pitchwise_cli
  environment.cpp journals.cpp launch.cpp main.cpp process.cpp report_file.cpp)
set_target_properties(pitchwise_cli PROPERTIES OUTPUT_NAME pitchwise)
target_link_libraries(pitchwise_cli PRIVATE pitchwise_flags)
add_subdirectory(check)
pitchwise_compile_together(pitchwise_cli)
if(TARGET pitchwise_bench)
  add_dependencies(pitchwise_cli pitchwise_bench)
endif()
if(PITCHWISE_BUILD_DROP_INS)
  add_dependencies(pitchwise_cli pitchwise_drop_ins)
endif()

file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(pitchwise_cli PRIVATE PITCHWISE_LIB_FROM_BIN="${lib_from_bin}")
set_target_properties(pitchwise_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${lib_from_bin}")
install(TARGETS pitchwise_cli)
