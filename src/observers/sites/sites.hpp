// Numbers the call stacks of API calls, and turns the numbers into frames. Thread-safe.
#pragma once

#include <vector>

#include "observers/sites/frame.hpp"
#include "runtime/call_scope.hpp"

namespace pitchwise::observers {

using runtime::CallSite;

/// The same number for the same name and stack. A stack that this thread has had before is
/// recognised without unwinding it. The call's name must last for ever.
CallSite capture_site(const runtime::ApiCall& call);

/// Empty for site 0.
const char* call_at(CallSite site);

/// Innermost first. Libraries' frames are left out, unless there is nothing else or the call comes
/// from a Python library. own_frame() finds the one to show.
std::vector<Frame> stack_at(CallSite site);

}  // namespace pitchwise::observers
