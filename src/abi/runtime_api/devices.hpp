// The current device and the last error.
#pragma once

#include "abi/common/call.hpp"

namespace pitchwise::abi::runtime_api {

void set_device(int device);
void reset_device();
/// The devices are all alike.
void choose_device(int* device, const void* properties);

void create_default_stream(Handle* stream);
void create_default_event(Handle* event);

/// Before ROCm 7 the last error is the last result, even a success.
int take_last_result();
int take_last_error();
int peek_last_result();
int peek_last_error();

const ErrorName& error_or_unknown(const Dialect& dialect, int code);

template <const Dialect& Of>
const char* error_name(int code) {
  return error_or_unknown(Of, code).name;
}

template <const Dialect& Of>
const char* error_text(int code) {
  return error_or_unknown(Of, code).text;
}

}  // namespace pitchwise::abi::runtime_api
