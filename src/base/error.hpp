// Raising pitchwise::Error. Inner layers say what is wrong; the API adds where.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <pitchwise/error.hpp>
#include <string_view>

namespace pitchwise::base {

[[noreturn]] void throw_formatted(ErrorCode code, fmt::string_view format, fmt::format_args args,
                                  std::uintptr_t address = 0);

template <class Format>
fmt::string_view text_of(const Format& format) {
#if FMT_VERSION >= 100000
  return format.get();
#else
  return format;
#endif
}

/// Out of line and by value, so that a check costs its caller one branch.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail(ErrorCode code, fmt::format_string<Args...> format,
                                                 Args... args) {
  throw_formatted(code, text_of(format), fmt::make_format_args(args...));
}

/// An Error about the memory at one address, so that a checker can name that allocation.
class AddressError : public Error {
 public:
  AddressError(const Error& error, std::uintptr_t about) : Error(error), address(about) {}

  std::uintptr_t address;
};

/// 0 if the error is about no address.
std::uintptr_t address_in(const Error& error);

/// As fail(), for an AddressError.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail_at(std::uintptr_t address, ErrorCode code,
                                                    fmt::format_string<Args...> format,
                                                    Args... args) {
  throw_formatted(code, text_of(format), fmt::make_format_args(args...), address);
}

/// Throws `error` again with "entry N: " in front.
[[noreturn]] void rethrow_for_entry(const Error& error, std::size_t entry);
/// Throws `error` again with "operation: " in front.
[[noreturn]] void rethrow_for_operation(const Error& error, std::string_view operation);

template <class Body>
decltype(auto) for_entry(std::size_t entry, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    rethrow_for_entry(error, entry);
  }
}

template <class Body>
decltype(auto) for_operation(const char* operation, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    rethrow_for_operation(error, operation);
  }
}

}  // namespace pitchwise::base
