# Kernels, through the public headers and the shared library.
include(${PROJECT_SOURCE_DIR}/cmake/Ptx.cmake)

set(compiled)
set(ptx_folder)
if(PITCHWISE_PTX_COMPILER)
  set(ptx_folder ${CMAKE_CURRENT_BINARY_DIR}/ptx)
  file(MAKE_DIRECTORY ${ptx_folder})
  foreach(name IN ITEMS grids language waiting warps)
    pitchwise_compile_ptx(ptx/${name}.ptx cuda/${name}.cu -O3)
    pitchwise_compile_ptx(ptx/${name}.debug.ptx cuda/${name}.cu -O0 -g)
    list(APPEND compiled ptx/${name}.ptx ptx/${name}.debug.ptx)
  endforeach()
endif()
add_custom_target(pitchwise_test_ptx DEPENDS ${compiled})

# The references. They are apart from GoogleTest, which is slow to compile and to lint.
add_library(pitchwise_test_forms STATIC EXCLUDE_FROM_ALL
  forms/approximations.cpp forms/atomics.cpp forms/batch.cpp forms/bits.cpp forms/cases.cpp
  forms/collectives.cpp forms/comparisons.cpp forms/conversions.cpp forms/floats.cpp forms/form.cpp
  forms/integers.cpp forms/memory.cpp forms/moves.cpp forms/rounding.cpp forms/video.cpp)
target_include_directories(pitchwise_test_forms PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(pitchwise_test_forms PUBLIC fmt::fmt)
target_compile_options(pitchwise_test_forms PRIVATE -O1)
pitchwise_compile_together(pitchwise_test_forms)

# Arithmetic in compiled code gives ThreadSanitizer nothing that the other launches do not.
if(NOT PITCHWISE_SANITIZE MATCHES "thread")
  pitchwise_test(instructions
    SOURCES instructions_test.cpp USES pitchwise_test_forms pitchwise::pitchwise)
endif()

# Watching is not public, so this links the compiler itself.
pitchwise_test(watch SOURCES random_accesses.cpp random_races.cpp races_test.cpp watch_test.cpp
  USES pitchwise_ptx GTest::gmock)
target_include_directories(test_watch PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_compile_options(test_watch PRIVATE -O1)

pitchwise_test(kernels
  SOURCES async_test.cpp compiled_test.cpp faults_test.cpp matrices_test.cpp random_kernel.cpp
    refusals_test.cpp threads_test.cpp
  USES pitchwise::pitchwise GTest::gmock fmt::fmt)
add_dependencies(test_kernels pitchwise_test_ptx)
target_include_directories(test_kernels PRIVATE ..)
target_compile_definitions(test_kernels PRIVATE PTX_FOLDER="${ptx_folder}")
# They are quicker to run than to optimise.
target_compile_options(test_kernels PRIVATE -O0)
