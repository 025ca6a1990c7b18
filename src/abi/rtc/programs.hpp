// The calls that NVRTC and hiprtc share. They need no device and take no lock. All code that they
// give is PTX, whatever the caller asks for, since that is what the drop-ins load.
#pragma once

#include "abi/rtc/compiler.hpp"

namespace pitchwise::abi::rtc {

Result create_program(Program** program, const char* source, const char* name, int header_count,
                      const char* const* headers, const char* const* header_names);
Result destroy_program(Program** program);
Result add_name_expression(Program* program, const char* expression);
Result compile_cuda(Program* program, int count, const char* const* options);
Result compile_hip(Program* program, int count, const char* const* options);
Result get_lowered_name(Program* program, const char* expression, const char** name);

/// The sizes count a final zero.
Result get_code_size(Program* program, std::size_t* size);
Result get_code(Program* program, char* code);
Result get_log_size(Program* program, std::size_t* size);
Result get_log(Program* program, char* log);

Result give_version(int major, int minor, int* major_out, int* minor_out);

/// As "NVRTC_ERROR_COMPILATION".
const char* nvrtc_error_name(Result result);
const char* hiprtc_error_name(Result result);

/// For a call that is refused, since neither library has a code for that.
inline constexpr int internal_error = static_cast<int>(Result::internal_error);

}  // namespace pitchwise::abi::rtc
