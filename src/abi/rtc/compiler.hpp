// Compiling a source in memory to PTX, by running the toolkit's compiler.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace pitchwise::abi::rtc {

/// The codes that NVRTC and hiprtc share, and hiprtc's last.
enum class Result : int {  // NOLINT(performance-enum-size): returned as an int
  success,
  out_of_memory,
  program_creation_failure,
  invalid_input,
  invalid_program,
  invalid_option,
  compilation,
  builtin_operation_failure,
  no_name_expressions_after_compilation,
  no_lowered_names_before_compilation,
  name_expression_not_valid,
  internal_error,
  linking = 100,
};

struct SourceFile {
  std::string name;
  std::string text;
};

/// An nvrtcProgram or hiprtcProgram.
struct Program {
  SourceFile source;
  std::vector<SourceFile> headers = {};
  /// The names in the PTX of kernels and variables, by expressions such as `scale<float>`.
  std::map<std::string, std::string> lowered_names = {};
  std::string log = {};
  /// Empty until it has been compiled.
  std::string ptx = {};
};

/// `compiler` is "nvcc" or "hipcc". Fills in the log and, on success, the rest. Throws if the
/// compiler cannot be run.
Result compile(Program& program, const char* compiler, std::vector<std::string> options);

}  // namespace pitchwise::abi::rtc
