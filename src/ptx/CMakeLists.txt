add_library(pitchwise_ptx STATIC
  image.cpp program.cpp
  syntax/constants.cpp syntax/declarations.cpp syntax/lexer.cpp syntax/parser.cpp syntax/scopes.cpp
  syntax/statements.cpp syntax/types.cpp
  lower/addresses.cpp lower/atomics.cpp lower/bits.cpp lower/collective.cpp lower/compare.cpp
  lower/control.cpp lower/convert.cpp lower/formats.cpp lower/instruction_context.cpp
  lower/instrumentation.cpp lower/integer.cpp lower/ir.cpp lower/memory.cpp lower/opcodes.cpp
  lower/real.cpp lower/special.cpp
  compile/access_classification.cpp compile/divergence.cpp compile/flow_graph.cpp
  compile/function.cpp compile/inlining.cpp compile/jit.cpp compile/kernel.cpp
  compile/kernel_plan.cpp compile/linkage.cpp compile/llvm.cpp compile/logging.cpp
  compile/loop_fission.cpp compile/loop_nest.cpp compile/parameter_uses.cpp
  compile/rematerialisation.cpp compile/slot_sharing.cpp compile/strides.cpp
  run/block.cpp run/block_threads.cpp run/faults.cpp run/launch.cpp run/print.cpp run/report.cpp
  run/services.cpp run/warp.cpp run/workspace.cpp
  watch/bit_set.cpp watch/recorder.cpp watch/recording.cpp watch/written_bytes.cpp)
target_link_libraries(pitchwise_ptx PUBLIC pitchwise_base Threads::Threads ${CMAKE_DL_LIBS})
# That check reads a tag in front of each function that is called, which compiled kernels lack.
if(PITCHWISE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set_source_files_properties(run/block.cpp run/block_threads.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=function)
endif()
pitchwise_compile_together(pitchwise_ptx)
