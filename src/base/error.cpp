#include "base/error.hpp"

#include <fmt/format.h>

namespace pitchwise {

Error::Error(ErrorCode code, const std::string& message, std::optional<std::size_t> entry)
    : std::runtime_error(message), code_(code), entry_(entry) {}

namespace base {

void throw_formatted(ErrorCode code, fmt::string_view format, fmt::format_args args) {
  throw Error(code, fmt::vformat(format, args));
}

void rethrow_for_entry(const Error& error, std::size_t entry) {
  throw Error(error.code(), fmt::format("entry {}: {}", entry, error.what()), entry);
}

void rethrow_for_operation(const Error& error, std::string_view operation) {
  throw Error(error.code(), fmt::format("{}: {}", operation, error.what()), error.entry());
}

}  // namespace base
}  // namespace pitchwise
