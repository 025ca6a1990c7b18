#pragma once

#include <fmt/format.h>

#include <string>

namespace pitchwise::observers {

/// One level of a caller's stack. Members are empty or 0 where they are not known.
struct Frame {
  std::string function;
  std::string file;
  int line = 0;
  /// As "libfoo.so+0x1a2b", for code without line information.
  std::string binary = {};
};

/// As "offload.c:41 in main".
inline std::string show(const Frame& frame) {
  const std::string place =
      frame.file.empty() ? frame.binary : fmt::format("{}:{}", frame.file, frame.line);
  return frame.function.empty() ? place : fmt::format("{} in {}", place, frame.function);
}

}  // namespace pitchwise::observers
