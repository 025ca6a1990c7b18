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

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion)
if(PITCHWISE_WERROR)
  add_compile_options(-Werror)
endif()

if(PITCHWISE_SANITIZE)
  add_compile_options(-fsanitize=${PITCHWISE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${PITCHWISE_SANITIZE})
  # For code that takes longer to optimise with the checks in it than the tests take to run it.
  set(unoptimised_if_sanitized -O0)
endif()

# Most files are small beside their headers, so those of one folder compile several times as fast
# together. Their private names must then differ. Plain debug builds, which the linter reads, keep
# them apart, as do files with options of their own.
function(pitchwise_compile_together)
  if(CMAKE_BUILD_TYPE STREQUAL Debug AND NOT PITCHWISE_SANITIZE)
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
