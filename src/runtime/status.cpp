#include "runtime/status.hpp"

#include <fmt/format.h>

namespace pitchwise::runtime {
namespace {

ErrorCode code_of(Status status) {
  switch (status) {
    case Status::invalid_value:
    case Status::invalid_configuration:
    case Status::invalid_device:
    case Status::invalid_filter:
    case Status::invalid_handle:
    case Status::not_found:
    case Status::already_registered:
    case Status::not_registered:
      return ErrorCode::invalid_value;
    case Status::out_of_memory:
      return ErrorCode::out_of_memory;
    case Status::invalid_pitch:
      return ErrorCode::invalid_pitch;
    case Status::not_supported:
      return ErrorCode::not_supported;
    default:
      return ErrorCode::invalid_state;
  }
}

class Refusal : public base::AddressError {
 public:
  Refusal(Status reason, const Error& error, std::uintptr_t about,
          const CaptureHistory& history = {})
      : AddressError(error, about), status(reason), capture(history) {}

  Status status;
  CaptureHistory capture;
};

}  // namespace

void throw_refusal(Status status, fmt::string_view format, fmt::format_args args,
                   std::uintptr_t address) {
  throw Refusal(status, Error(code_of(status), fmt::vformat(format, args)), address);
}

void refuse_for_capture(const CaptureHistory& capture, Status status, const char* reason) {
  throw Refusal(status, Error(code_of(status), reason), 0, capture);
}

CaptureHistory capture_in(const Error& error) {
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  return refusal != nullptr ? refusal->capture : CaptureHistory{};
}

void rethrow_with(Status status, const Error& error) {
  throw Refusal(status, error, base::address_in(error));
}

Status status_of(const Error& error) {
  if (const auto* refusal = dynamic_cast<const Refusal*>(&error)) return refusal->status;
  switch (error.code()) {
    case ErrorCode::invalid_direction:
      return Status::invalid_direction;
    case ErrorCode::not_supported:
      return Status::not_supported;
    case ErrorCode::out_of_memory:
      return Status::out_of_memory;
    case ErrorCode::invalid_state:
      return Status::illegal_state;
    default:
      return Status::invalid_value;
  }
}

}  // namespace pitchwise::runtime
