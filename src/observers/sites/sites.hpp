// Where calls come from. Any thread may use this.
#pragma once

#include <vector>

#include "observers/sites/frame.hpp"
#include "runtime/visit.hpp"

namespace pitchwise::observers {

using runtime::Site;

/// The same number for the same name and stack. A stack that this thread has had before is
/// recognised without unwinding it. `name` must last for ever.
Site capture_site(const char* name);

/// Empty for site 0.
const char* call_at(Site site);

/// Whether libpitchwise.so is on the stack.
bool is_through_library(Site site);

/// Innermost first, from the first frame of the user's own code: Pitchwise, the standard library
/// and bindings that a package manager has installed are left out, unless there is nothing else.
std::vector<Frame> stack_at(Site site);

}  // namespace pitchwise::observers
