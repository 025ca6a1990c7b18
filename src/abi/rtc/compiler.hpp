// Compiling a source in memory to PTX, by running the toolkit's compiler.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace pitchwise::abi::rtc {

/// The codes that NVRTC and hiprtc share, and hiprtc's last.
enum class Result : int {
  success = 0,
  out_of_memory = 1,
  program_creation_failure = 2,
  invalid_input = 3,
  invalid_program = 4,
  invalid_option = 5,
  compilation = 6,
  builtin_operation_failure = 7,
  no_name_expressions_after_compilation = 8,
  no_lowered_names_before_compilation = 9,
  name_expression_not_valid = 10,
  internal_error = 11,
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
