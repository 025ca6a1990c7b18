#pragma once

#include <gtest/gtest.h>

#include <pitchwise/error.hpp>
#include <string_view>

namespace pitchwise::testing {

/// Whether `call` throws an Error with this code and entry, whose message contains `words`.
template <class Call>
::testing::AssertionResult refuses(const Call& call, ErrorCode code, std::string_view words,
                                   std::optional<std::size_t> entry = {}) {
  try {
    static_cast<void>(call());
  } catch (const Error& error) {
    if (error.code() == code && error.entry() == entry &&
        std::string_view(error.what()).find(words) != std::string_view::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure()
           << "code " << static_cast<int>(error.code()) << ", entry "
           << ::testing::PrintToString(error.entry()) << ": " << error.what();
  }
  return ::testing::AssertionFailure() << "the call was accepted";
}

}  // namespace pitchwise::testing
