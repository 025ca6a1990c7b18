# In a wheel, the install prefix is pitchwise/_prefix, and holds only what runs.
find_program(PITCHWISE_PATCHELF patchelf)
if(NOT PITCHWISE_PATCHELF)
  message(FATAL_ERROR "A wheel needs patchelf, which scripts/setup installs")
endif()
find_library(PITCHWISE_LIBDW libdw.so.1 REQUIRED)

# A wheel would turn each link into a copy.
set_target_properties(pitchwise PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
install(TARGETS pitchwise LIBRARY NAMELINK_SKIP)
set_target_properties(pitchwise_python PROPERTIES INSTALL_RPATH $ORIGIN/_prefix/lib)
install(TARGETS pitchwise_python DESTINATION ..)

install(CODE "
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    [[${Python_EXECUTABLE}]] [[${CMAKE_CURRENT_SOURCE_DIR}/bundle.py]] \"\${CMAKE_INSTALL_PREFIX}\"
    [[${PITCHWISE_PATCHELF}]] [[${PITCHWISE_LIBDW}]])")
