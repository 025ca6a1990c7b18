# The Python package. In a wheel it is installed; otherwise it is laid out in this build folder, for
# PYTHONPATH.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(sources array blocks dispatcher dtype indices joining layout module pairs plan torch)
list(TRANSFORM sources REPLACE "(.+)" "native/\\1.cpp")
nanobind_add_module(pitchwise_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN pitchwise ${sources})
target_link_libraries(pitchwise_python PRIVATE pitchwise::pitchwise)
target_compile_definitions(pitchwise_python PRIVATE PITCHWISE_VERSION="${PROJECT_VERSION}")
# With a RUNPATH, the loader would pass over a conda interpreter's own, newer libstdc++, and PyTorch
# could then not be imported after this.
target_link_options(pitchwise_python PRIVATE LINKER:--disable-new-dtags)
set(package ${CMAKE_CURRENT_BINARY_DIR}/pitchwise)
set_target_properties(pitchwise_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
pitchwise_compile_together(pitchwise_python)

# nanobind's own sources are not for our warnings or our linter.
get_directory_property(nanobind_library BUILDSYSTEM_TARGETS)
list(FILTER nanobind_library INCLUDE REGEX ^nanobind)
target_compile_options(${nanobind_library} PRIVATE -w)
set_target_properties(${nanobind_library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(SKBUILD)
  include(Wheel.cmake)
else()
  file(MAKE_DIRECTORY ${package}/_prefix)
  file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/_prefix/bin SYMBOLIC)
  file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pitchwise CONFIGURE_DEPENDS pitchwise/*.py)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/pitchwise/${module} ${package}/${module} SYMBOLIC)
  endforeach()
  # By this, pytest finds the plug-in.
  set(metadata ${package}-${PROJECT_VERSION}.dist-info)
  file(WRITE ${metadata}/METADATA "Name: pitchwise\nVersion: ${PROJECT_VERSION}\n")
  file(WRITE ${metadata}/entry_points.txt "[pytest11]\npitchwise = pitchwise._pytest\n")
endif()
