// HIP's devices, contexts, versions and errors.
#pragma once

#include "abi/common/export.hpp"
#include "abi/hip/types.hpp"

namespace pitchwise::abi::hip {

void get_version(int* version);
/// By the literal name, except that from version 600 the two calls with R0600 forms give those.
void find_address(std::span<const Symbol> symbols, const char* name, void** address, int version,
                  std::uint64_t flags, int* status);

void set_device(int device);
void reset_device();
void get_properties(Properties* properties, int device);
void get_old_properties(OldProperties* properties, int device);
/// The devices are all alike.
void choose_device(int* device, const void* properties);

/// A HIP context is its device's primary one.
void create_context(Handle* context, unsigned flags, int device);
void destroy_context(Handle context);

void create_default_stream(Handle* stream);
void create_default_event(Handle* event);

/// Before ROCm 7 the last error is the last result, even a success.
int take_last_result();
int take_last_error();
int peek_last_result();
int peek_last_error();
const char* error_name(int code);
const char* error_text(int code);

}  // namespace pitchwise::abi::hip
