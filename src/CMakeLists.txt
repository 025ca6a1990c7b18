# One target for each folder. scripts/check-includes holds their includes to the same arrows.
function(pitchwise_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES")
  list(TRANSFORM layer_SOURCES PREPEND ${name}/)
  string(REPLACE / _ target pitchwise_${name})
  add_library(${target} STATIC ${layer_SOURCES})
  target_include_directories(${target} PUBLIC . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PUBLIC ${layer_USES})
endfunction()

# For code that the drop-ins call in their shared core. libpitchwise.so hides it again.
function(pitchwise_export_internals target)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET default)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()

pitchwise_layer(base SOURCES error.cpp pages.cpp scratch.cpp settings.cpp USES fmt::fmt)
pitchwise_layer(plan
  SOURCES batch_plan.cpp hazards.cpp join.cpp key_sort.cpp overlap.cpp parts.cpp pitched.cpp
          region.cpp region_list.cpp write_bitmap.cpp
  USES pitchwise_base)
pitchwise_layer(cpu
  SOURCES batch.cpp copy.cpp engine.cpp explain.cpp fill.cpp schedule.cpp passes.cpp residency.cpp simd/kernels.cpp
          threads.cpp topology.cpp traversal.cpp
  USES pitchwise_plan hwy::hwy Threads::Threads)
add_subdirectory(ptx)
pitchwise_layer(runtime
  SOURCES array.cpp batch.cpp capture.cpp device.cpp event.cpp executable.cpp graph.cpp handles.cpp
          lock.cpp memory.cpp module.cpp observer.cpp operands.cpp pool.cpp status.cpp stream.cpp
          visit.cpp waiting.cpp
  USES pitchwise_plan)
pitchwise_export_internals(pitchwise_runtime)
pitchwise_layer(backends/soft
  SOURCES backend.cpp execute.cpp heap.cpp kernels.cpp queue.cpp scheduler.cpp
          scheduler_supervision.cpp scheduler_threads.cpp
  USES pitchwise_runtime pitchwise_cpu pitchwise_ptx)
add_subdirectory(backends/gpu)
add_subdirectory(observers)
pitchwise_layer(api
  SOURCES batch.cpp buffer.cpp check.cpp copy.cpp cuda.cpp cuda_call.cpp descriptors.cpp device.cpp
          devices.cpp gpus.cpp graph.cpp machine.cpp module.cpp observing.cpp pool.cpp stream.cpp
          view.cpp views.cpp
  USES pitchwise_backends_gpu pitchwise_backends_soft pitchwise_observers)
target_compile_definitions(pitchwise_api PRIVATE PITCHWISE_VERSION="${PROJECT_VERSION}")
# Not api: the drop-ins must be able to link some of its files without the rest.
pitchwise_compile_together(pitchwise_backends_soft pitchwise_runtime)

# The kernels are unrolled by hand; -O3 only makes them larger and slower to build.
set_source_files_properties(cpu/simd/kernels.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2>")
# Optimising them takes minutes here. ThreadSanitizer needs it: PITCHWISE_READS_GAPS covers only
# loads that are inlined.
if(PITCHWISE_SANITIZE AND NOT PITCHWISE_SANITIZE MATCHES "thread")
  set_source_files_properties(cpu/simd/kernels.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

add_library(pitchwise SHARED $<TARGET_OBJECTS:pitchwise_api>)
add_library(pitchwise::pitchwise ALIAS pitchwise)
target_link_libraries(pitchwise PRIVATE pitchwise_backends_gpu pitchwise_backends_soft pitchwise_observers)
target_include_directories(pitchwise INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(pitchwise INTERFACE cxx_std_20)
# Worker threads outlive dlclose(), so their code must too.
target_link_options(pitchwise PRIVATE
  LINKER:-z,nodelete LINKER:--exclude-libs,$<TARGET_FILE_NAME:pitchwise_runtime>
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
set_target_properties(pitchwise PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)

if(PITCHWISE_BUILD_DROP_INS)
  add_subdirectory(abi)
endif()
