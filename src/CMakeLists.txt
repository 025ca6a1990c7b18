# One target for each folder. scripts/check-includes holds their includes to the same arrows.
function(pitchwise_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES")
  list(TRANSFORM layer_SOURCES PREPEND ${name}/)
  add_library(pitchwise_${name} STATIC ${layer_SOURCES})
  target_include_directories(pitchwise_${name} PUBLIC . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(pitchwise_${name} PUBLIC ${layer_USES})
endfunction()

pitchwise_layer(base SOURCES error.cpp settings.cpp USES fmt::fmt)
pitchwise_layer(plan
  SOURCES batch_plan.cpp hazards.cpp join.cpp key_sort.cpp overlap.cpp pitched.cpp region.cpp
          region_list.cpp sieve.cpp
  USES pitchwise_base)
pitchwise_layer(cpu
  SOURCES batch.cpp copy.cpp engine.cpp explain.cpp fill.cpp load.cpp passes.cpp residency.cpp simd/kernels.cpp
          threads.cpp topology.cpp walk.cpp
  USES pitchwise_plan hwy::hwy Threads::Threads)
pitchwise_layer(api
  SOURCES batch.cpp copy.cpp descriptors.cpp machine.cpp view.cpp views.cpp
  USES pitchwise_cpu)
target_compile_definitions(pitchwise_api PRIVATE PITCHWISE_VERSION="${PROJECT_VERSION}")

# The kernels are unrolled by hand; -O3 only makes them larger and slower to build.
set_source_files_properties(cpu/simd/kernels.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2>")

add_library(pitchwise SHARED $<TARGET_OBJECTS:pitchwise_api>)
add_library(pitchwise::pitchwise ALIAS pitchwise)
target_link_libraries(pitchwise PRIVATE pitchwise_cpu)
target_include_directories(pitchwise INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(pitchwise INTERFACE cxx_std_20)
# Worker threads outlive dlclose(), so their code must too.
target_link_options(pitchwise PRIVATE
  LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
set_target_properties(pitchwise PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
