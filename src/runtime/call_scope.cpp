#include "runtime/call_scope.hpp"

#include "runtime/observer.hpp"

namespace pitchwise::runtime {
namespace {

constinit thread_local const ApiCall* innermost_call = nullptr;
constinit thread_local bool in_internal_use = false;

}  // namespace

CallScope::CallScope(const char* name, Api api, bool is_query)
    : call_{name, api, is_query}, observed_(observed()) {
  call_.outer = std::exchange(innermost_call, &call_);
  if (observed_) notify(&Observer::entered, call_);
}

CallScope::~CallScope() {
  if (observed_) notify(&Observer::left, call_);
  innermost_call = call_.outer;
}

void CallScope::refuse(const Error& error) const {
  if (observed_) notify(&Observer::refused, call_, error);
}

const ApiCall* current_call() { return innermost_call; }

CallSite current_site() {
  return observed() && innermost_call != nullptr ? innermost_call->site : 0;
}

InternalUse::InternalUse() : was_active_(std::exchange(in_internal_use, true)) {}
InternalUse::~InternalUse() { in_internal_use = was_active_; }
bool InternalUse::is_active() { return in_internal_use; }

}  // namespace pitchwise::runtime
