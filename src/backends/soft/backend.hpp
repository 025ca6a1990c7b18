// The software device: host memory, the CPU engine, and a few threads.
#pragma once

#include "runtime/backend.hpp"

namespace pitchwise::soft {

/// One for all software devices. Called under the runtime's lock.
runtime::Backend& backend();

}  // namespace pitchwise::soft
