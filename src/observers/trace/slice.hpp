// How a command appears on a timeline.
#pragma once

#include <string>

#include "runtime/command.hpp"

namespace pitchwise::trace {

struct Slice {
  /// Empty for a command that is not drawn.
  std::string name;
  /// Members of a JSON object, each after a comma.
  std::string details = {};
  /// How many bytes the command copies or fills.
  std::size_t bytes = 0;
};

/// Under the runtime's lock.
Slice slice_of(const runtime::Command& command);

}  // namespace pitchwise::trace
