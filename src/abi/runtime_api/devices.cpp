#include "abi/runtime_api/devices.hpp"

#include "abi/common/contexts.hpp"
#include "abi/common/streams.hpp"

namespace pitchwise::abi::runtime_api {

void set_device(int device) {
  set_current_context(primary_context(device)->handle);
  if (dialect().contexts.are_shared_with_driver) current_context();  // the driver would not open it
}

void reset_device() { reset_primary(current_context().device.ordinal()); }

void choose_device(int* device, const void* properties) {
  required(static_cast<const char*>(properties), "the properties");
  required(device, "device") = 0;
}

void create_default_stream(Handle* stream) { create_stream(stream, 0); }

void create_default_event(Handle* event) { create_event(event, 0); }

int take_last_result() { return static_cast<int>(std::exchange(last_results(), {}).result); }
int take_last_error() { return static_cast<int>(std::exchange(last_results(), {}).error); }
int peek_last_result() { return static_cast<int>(last_results().result); }
int peek_last_error() { return static_cast<int>(last_results().error); }

const ErrorName& error_or_unknown(const Dialect& dialect, int code) {
  const ErrorName* error = find_error(dialect, code);
  return error != nullptr ? *error : *find_error(dialect, static_cast<int>(Status::unknown));
}

}  // namespace pitchwise::abi::runtime_api
