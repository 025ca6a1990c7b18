# Settings for every target in this project. None reaches a project that links to it.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A change to a shared library relinks nothing that uses it.
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

# Paths are made relative, so that checkouts in different folders share their results.
find_program(PITCHWISE_CCACHE ccache)
if(PROJECT_IS_TOP_LEVEL AND PITCHWISE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${PITCHWISE_CCACHE})
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion)
if(PITCHWISE_WERROR)
  add_compile_options(-Werror)
endif()

if(PITCHWISE_SANITIZE)
  add_compile_options(-fsanitize=${PITCHWISE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${PITCHWISE_SANITIZE})
  
endif()

# Most files are small beside their headers, so those of one folder compile several times as fast
# together. Their private names must then differ. Files with options of their own stay apart.
function(pitchwise_compile_together)
  if(NOT PITCHWISE_UNITY)
    return()
  endif()
  foreach(target IN LISTS ARGV)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
endfunction()
