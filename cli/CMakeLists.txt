find_package(CLI11 2 REQUIRED)

add_subdirectory(flags)

add_executable(pitchwise_cli
  cc/build.cpp cc/clang.cpp cc/command.cpp cc/device_symbols.cpp cc/options.cpp cc/respelling.cpp
  cc/words.cpp environment.cpp journals.cpp launch.cpp main.cpp process.cpp report_file.cpp)
target_include_directories(pitchwise_cli PRIVATE ../src)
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

# The toolkit's programs find the command by a relative path, which differs once they are installed.
if(PITCHWISE_BUILD_DROP_INS)
  foreach(tool IN ITEMS nvcc ptxas hipcc amdclang++)
    set(command_folder ../../../../bin)
    configure_file(cc/stand_in.in ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pitchwise/toolkit/bin/${tool} @ONLY)
    file(RELATIVE_PATH command_folder
      ${CMAKE_INSTALL_FULL_LIBDIR}/pitchwise/toolkit/bin ${CMAKE_INSTALL_FULL_BINDIR})
    configure_file(cc/stand_in.in ${tool} @ONLY)
    install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/${tool}
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/pitchwise/toolkit/bin)
  endforeach()
endif()
