// Refusals that ErrorCode is too coarse for. The drop-ins must tell them apart.
#pragma once

#include "base/error.hpp"

namespace pitchwise::runtime {

/// CUDA and HIP share these numbers, but only HIP has 12, 17 and 21.
enum class Status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  invalid_pitch = 12,
  invalid_direction = 21,
  invalid_device = 101,
  invalid_context = 201,
  unsupported_limit = 215,
  invalid_handle = 400,
  illegal_state = 401,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  peer_already_enabled = 704,
  peer_not_enabled = 705,
  context_destroyed = 709,
  already_registered = 712,
  not_registered = 713,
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

[[noreturn]] void throw_refusal(Status status, fmt::string_view format, fmt::format_args args);

/// Throws an Error whose status_of() is `status`.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(Status status,
                                                   fmt::format_string<Args...> format,
                                                   Args... args) {
  throw_refusal(status, base::text_of(format), fmt::make_format_args(args...));
}

Status status_of(const Error& error);

}  // namespace pitchwise::runtime
