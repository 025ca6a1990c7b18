// Tells the code of libraries from the user's own.
#pragma once

#include "observers/sites/frame.hpp"

namespace pitchwise::observers {

/// Whether a frame is of Pitchwise, a standard library, or what a package manager has installed.
bool is_in_library(const Frame& frame);

/// Whether Python made the code from a string, as frameworks do for their wrappers. What the user
/// has typed at a prompt does not count.
bool is_made_from_text(const Frame& frame);

}  // namespace pitchwise::observers
