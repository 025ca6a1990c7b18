#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>

namespace pitchwise::observers {

/// One level of a caller's stack. Members are empty or 0 where they are not known.
struct Frame {
  std::string function;
  std::string file;
  int line = 0;
  /// As "libfoo.so+0x1a2b", for code without line information.
  std::string binary = {};
  /// Whether it is an installed library's code, and not the user's own.
  bool is_library = false;
};

/// The innermost frame of the user's own code, or else the innermost. The stack is not empty.
inline const Frame& own_frame(std::span<const Frame> stack) {
  const auto own = std::ranges::find(stack, false, &Frame::is_library);
  return own == stack.end() ? stack.front() : *own;
}

/// As "offload.c:41 in main".
inline std::string show(const Frame& frame) {
  const std::string place =
      frame.file.empty() ? frame.binary : fmt::format("{}:{}", frame.file, frame.line);
  return frame.function.empty() ? place : fmt::format("{} in {}", place, frame.function);
}

}  // namespace pitchwise::observers
