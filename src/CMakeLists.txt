# One target for each folder. scripts/check-includes holds their includes to the same arrows.
# A folder that is INTERNAL exports its namespace from libpitchwise.so under a private version tag.
function(pitchwise_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "INTERNAL" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
  string(REPLACE / _ target pitchwise_${folder})
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PUBLIC ${layer_USES})
  set(layers ${layers} ${target} PARENT_SCOPE)
  if(layer_INTERNAL)
    pitchwise_export_internals(${target})
    string(LENGTH ${layer_INTERNAL} length)
    set(name 9pitchwise${length}${layer_INTERNAL})
    set(private_symbols "${private_symbols} _ZN${name}*; _ZNK${name}*; _ZT?N${name}*;" PARENT_SCOPE)
  endif()
endfunction()

function(pitchwise_export_internals target)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET default)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()

find_package(nlohmann_json 3.10 REQUIRED)
# Only the header: the library is loaded when a finding needs a source line.
find_path(PITCHWISE_LIBDW_HEADERS elfutils/libdwfl.h REQUIRED)

pitchwise_layer(base INTERNAL base USES fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
pitchwise_layer(plan INTERNAL plan USES pitchwise_base)
pitchwise_layer(cpu INTERNAL cpu USES pitchwise_plan hwy::hwy)
pitchwise_layer(ptx USES pitchwise_base)
pitchwise_layer(runtime INTERNAL runtime USES pitchwise_plan)
pitchwise_layer(backends/soft USES pitchwise_runtime pitchwise_cpu pitchwise_ptx)
pitchwise_layer(backends/gpu INTERNAL gpu USES pitchwise_runtime)
pitchwise_layer(observers USES pitchwise_runtime nlohmann_json::nlohmann_json)
pitchwise_layer(platform INTERNAL platform
  USES pitchwise_backends_gpu pitchwise_backends_soft pitchwise_observers)
pitchwise_layer(api USES pitchwise_platform)
pitchwise_layer(gpu_api USES pitchwise_api)

include(backends/gpu/Kernels.cmake)
target_include_directories(pitchwise_observers SYSTEM PRIVATE ${PITCHWISE_LIBDW_HEADERS})
target_include_directories(pitchwise_ptx PRIVATE ${PROJECT_SOURCE_DIR}/toolkit/include)
target_compile_definitions(pitchwise_api PRIVATE PITCHWISE_VERSION="${PROJECT_VERSION}")
pitchwise_compile_together(pitchwise_ptx pitchwise_runtime pitchwise_backends_soft
  pitchwise_backends_gpu pitchwise_observers pitchwise_platform pitchwise_api pitchwise_gpu_api)
# In one unit with the rest, the compiler would spend its budget for inlining before it came to the
# smallest copies.
set_source_files_properties(api/descriptors.cpp api/views.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The kernels are unrolled by hand; -O3 only makes them larger and slower to build.
set_source_files_properties(cpu/simd/kernels.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2>")
# Optimising them takes minutes here. ThreadSanitizer needs it: PITCHWISE_READS_GAPS covers only
# loads that are inlined.
if(PITCHWISE_SANITIZE AND NOT PITCHWISE_SANITIZE MATCHES "thread")
  set_source_files_properties(cpu/simd/kernels.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
# That check reads a tag in front of each function that is called, which compiled kernels lack.
if(PITCHWISE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set_source_files_properties(ptx/run/block.cpp ptx/run/block_threads.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=function)
endif()

# The one engine of a process, under the public API and all drop-ins.
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(pitchwise SHARED ${objects})
add_library(pitchwise::pitchwise ALIAS pitchwise)
target_link_libraries(pitchwise PRIVATE pitchwise_gpu_api)
target_include_directories(pitchwise INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(pitchwise INTERFACE cxx_std_20)
configure_file(exports.map.in exports.map @ONLY)
# Worker threads outlive dlclose(), so their code must too.
target_link_options(pitchwise PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions
  LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
set_target_properties(pitchwise PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/exports.map)

# For code that uses the private exports.
add_library(pitchwise_internals INTERFACE)
target_include_directories(pitchwise_internals INTERFACE .)
target_link_libraries(pitchwise_internals INTERFACE pitchwise fmt::fmt)

if(PITCHWISE_BUILD_DROP_INS)
  add_subdirectory(abi)
endif()
