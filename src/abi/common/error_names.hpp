#pragma once

#include "abi/common/call.hpp"

namespace pitchwise::abi {

struct ErrorName {
  int code;
  const char* name;
  const char* text;
};

/// Null for a number that the vendor does not define.
const ErrorName* find_error(Abi abi, int code);

void get_error_name(int code, const char** name);
void get_error_text(int code, const char** text);

}  // namespace pitchwise::abi
