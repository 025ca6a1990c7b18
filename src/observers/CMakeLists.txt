find_package(nlohmann_json 3.10 REQUIRED)
# Only the header: the library is loaded when a finding needs a source line.
find_path(PITCHWISE_LIBDW_HEADERS elfutils/libdwfl.h REQUIRED)

set(check accesses atlas batches box box_log checker checker_runs coverage finding guards judge
          kernel_watch ledger order picture reports tract words)
list(TRANSFORM check REPLACE "(.+)" "check/\\1.cpp")
add_library(pitchwise_observers STATIC
  ${check} journal.cpp sites/python.cpp sites/sites.cpp sites/symbols.cpp
  trace/slice.cpp trace/timeline.cpp trace/tracer.cpp)
target_include_directories(pitchwise_observers SYSTEM PRIVATE ${PITCHWISE_LIBDW_HEADERS})
target_link_libraries(pitchwise_observers
  PUBLIC pitchwise_runtime PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
pitchwise_compile_together(pitchwise_observers)
