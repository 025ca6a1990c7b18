# Every installed file finds the others relative to itself, so the prefix can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pitchwise)
install(TARGETS pitchwise EXPORT pitchwise INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/pitchwise TYPE INCLUDE)
install(EXPORT pitchwise NAMESPACE pitchwise:: FILE pitchwise-targets.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/pitchwise-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES cmake/pitchwise-config.cmake ${PROJECT_BINARY_DIR}/pitchwise-config-version.cmake
        DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/pitchwise.pc.in pitchwise.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pitchwise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
