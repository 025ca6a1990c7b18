#include "base/error.hpp"

#include <fmt/format.h>

namespace pitchwise {

Error::Error(ErrorCode code, const std::string& message, std::optional<std::size_t> entry)
    : std::runtime_error(message), code_(code), entry_(entry) {}

namespace base {

namespace {

[[noreturn]] void throw_about(std::uintptr_t address, const Error& error) {
  if (address != 0) throw AddressError(error, address);
  throw Error(error);
}

}  // namespace

void throw_formatted(ErrorCode code, fmt::string_view format, fmt::format_args args,
                     std::uintptr_t address) {
  throw_about(address, Error(code, fmt::vformat(format, args)));
}

std::uintptr_t address_in(const Error& error) {
  const auto* about = dynamic_cast<const AddressError*>(&error);
  return about != nullptr ? about->address : 0;
}

void rethrow_for_entry(const Error& error, std::size_t entry) {
  throw_about(address_in(error),
              Error(error.code(), fmt::format("entry {}: {}", entry, error.what()), entry));
}

void rethrow_for_operation(const Error& error, std::string_view operation) {
  throw_about(address_in(error),
              Error(error.code(), fmt::format("{}: {}", operation, error.what()), error.entry()));
}

}  // namespace base
}  // namespace pitchwise
