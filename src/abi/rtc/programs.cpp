#include "abi/rtc/programs.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

namespace pitchwise::abi::rtc {
namespace {

bool is_list(const char* const* strings, int count) {
  if (count <= 0) return count == 0;
  return strings != nullptr && std::find(strings, strings + count, nullptr) == strings + count;
}

Result compile_with(const char* compiler, Program* program, int count, const char* const* options) {
  if (program == nullptr) return Result::invalid_program;
  if (!is_list(options, count)) return Result::invalid_input;
  program->ptx.clear();
  try {
    return compile(*program, compiler, {options, options + count});
  } catch (const std::exception& error) {
    program->log = error.what();
    return Result::internal_error;
  }
}

Result give_size(const Program* program, std::string Program::* text, std::size_t* size) {
  if (program == nullptr) return Result::invalid_program;
  if (size == nullptr) return Result::invalid_input;
  *size = (program->*text).size() + 1;
  return Result::success;
}

Result give_text(const Program* program, std::string Program::* text, char* out) {
  if (program == nullptr) return Result::invalid_program;
  if (out == nullptr) return Result::invalid_input;
  std::memcpy(out, (program->*text).c_str(), (program->*text).size() + 1);
  return Result::success;
}

const char* name_among(std::span<const char* const> names, Result result) {
  return names[std::min(static_cast<std::size_t>(result), names.size() - 1)];
}

}  // namespace

Result create_program(Program** program, const char* source, const char* name, int header_count,
                      const char* const* headers, const char* const* header_names) {
  if (program == nullptr) return Result::invalid_program;
  if (source == nullptr || !is_list(headers, header_count) ||
      !is_list(header_names, header_count)) {
    return Result::invalid_input;
  }
  *program = new Program{{name != nullptr && *name != '\0' ? name : "default_program", source}};
  for (int i = 0; i < header_count; ++i)
    (*program)->headers.push_back({header_names[i], headers[i]});
  return Result::success;
}

Result destroy_program(Program** program) {
  if (program == nullptr || *program == nullptr) return Result::invalid_program;
  delete std::exchange(*program, nullptr);
  return Result::success;
}

Result add_name_expression(Program* program, const char* expression) {
  if (program == nullptr) return Result::invalid_program;
  if (expression == nullptr) return Result::invalid_input;
  if (!program->ptx.empty()) return Result::no_name_expressions_after_compilation;
  program->lowered_names.try_emplace(expression);
  return Result::success;
}

Result compile_cuda(Program* program, int count, const char* const* options) {
  return compile_with("nvcc", program, count, options);
}

Result compile_hip(Program* program, int count, const char* const* options) {
  return compile_with("hipcc", program, count, options);
}

Result get_lowered_name(Program* program, const char* expression, const char** name) {
  if (program == nullptr) return Result::invalid_program;
  if (expression == nullptr || name == nullptr) return Result::invalid_input;
  if (program->ptx.empty()) return Result::no_lowered_names_before_compilation;
  const auto found = program->lowered_names.find(expression);
  if (found == program->lowered_names.end()) return Result::name_expression_not_valid;
  *name = found->second.c_str();
  return Result::success;
}

Result get_code_size(Program* program, std::size_t* size) {
  return give_size(program, &Program::ptx, size);
}
Result get_code(Program* program, char* code) { return give_text(program, &Program::ptx, code); }
Result get_log_size(Program* program, std::size_t* size) {
  return give_size(program, &Program::log, size);
}
Result get_log(Program* program, char* log) { return give_text(program, &Program::log, log); }

Result give_version(int major, int minor, int* major_out, int* minor_out) {
  if (major_out == nullptr || minor_out == nullptr) return Result::invalid_input;
  *major_out = major;
  *minor_out = minor;
  return Result::success;
}

#define PITCHWISE_RESULT_NAMES(prefix)                    \
  {prefix "_SUCCESS",                                     \
   prefix "_ERROR_OUT_OF_MEMORY",                         \
   prefix "_ERROR_PROGRAM_CREATION_FAILURE",              \
   prefix "_ERROR_INVALID_INPUT",                         \
   prefix "_ERROR_INVALID_PROGRAM",                       \
   prefix "_ERROR_INVALID_OPTION",                        \
   prefix "_ERROR_COMPILATION",                           \
   prefix "_ERROR_BUILTIN_OPERATION_FAILURE",             \
   prefix "_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION", \
   prefix "_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",   \
   prefix "_ERROR_NAME_EXPRESSION_NOT_VALID",             \
   prefix "_ERROR_INTERNAL_ERROR",                        \
   prefix "_ERROR unknown"}

const char* nvrtc_error_name(Result result) {
  static constexpr std::array names = PITCHWISE_RESULT_NAMES("NVRTC");
  return name_among(names, result);
}

const char* hiprtc_error_name(Result result) {
  static constexpr std::array names = PITCHWISE_RESULT_NAMES("HIPRTC");
  return result == Result::linking ? "HIPRTC_ERROR_LINKING" : name_among(names, result);
}

}  // namespace pitchwise::abi::rtc
