// Refusals that ErrorCode is too coarse for. The drop-ins must tell them apart.
#pragma once

#include "base/error.hpp"
#include "runtime/call_scope.hpp"

namespace pitchwise::runtime {

/// The ABIs share these numbers, but CUDA's driver lacks 9, 12, 13, 21, 26 and 98, and HIP lacks
/// 26, 221, 222, 714, 715 and 718.
enum class Status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  invalid_configuration = 9,
  invalid_pitch = 12,
  invalid_symbol = 13,
  invalid_direction = 21,
  invalid_filter = 26,
  invalid_function = 98,
  invalid_device = 101,
  invalid_context = 201,
  machine_code = 209,
  unsupported_limit = 215,
  invalid_ptx = 218,
  no_compiler = 221,
  newer_ptx = 222,
  file_not_found = 301,
  invalid_handle = 400,
  illegal_state = 401,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  out_of_resources = 701,
  timeout = 702,
  peer_already_enabled = 704,
  peer_not_enabled = 705,
  context_destroyed = 709,
  failed_assertion = 710,
  already_registered = 712,
  not_registered = 713,
  stack_overflow = 714,
  illegal_instruction = 715,
  invalid_call = 718,
  launch_failed = 719,
  cooperative_launch_too_large = 720,
  not_permitted = 800,
  not_supported = 801,
  capture_unsupported = 900,
  capture_invalidated = 901,
  capture_merge = 902,
  capture_unmatched = 903,
  capture_unjoined = 904,
  capture_isolation = 905,
  capture_implicit = 906,
  captured_event = 907,
  capture_wrong_thread = 908,
  graph_update_failure = 910,
  unknown = 999,
};

[[noreturn]] void throw_refusal(Status status, fmt::string_view format, fmt::format_args args,
                                std::uintptr_t address = 0);

/// Throws an Error whose status_of() is `status`.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(Status status,
                                                   fmt::format_string<Args...> format,
                                                   Args... args) {
  throw_refusal(status, base::text_of(format), fmt::make_format_args(args...));
}

/// The same for one that is about the memory at an address.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void refuse_at(std::uintptr_t address, Status status,
                                                      fmt::format_string<Args...> format,
                                                      Args... args) {
  throw_refusal(status, base::text_of(format), fmt::make_format_args(args...), address);
}

/// What a checker is told of the capture that a refusal is about.
struct CaptureHistory {
  CallSite began = 0;
  /// The earlier call that has invalidated it, if any.
  CallSite invalidated = 0;
  bool is_of_other_thread = false;
};

[[noreturn]] void refuse_for_capture(const CaptureHistory& capture, Status status,
                                     const char* reason);
/// `began` is 0 if the error is about no capture.
CaptureHistory capture_in(const Error& error);

/// Throws the error again, with its own code, such that its status_of() is `status`.
[[noreturn]] void rethrow_with(Status status, const Error& error);

Status status_of(const Error& error);

}  // namespace pitchwise::runtime
