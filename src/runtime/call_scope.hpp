// The API call that a thread is in. Calls nest: the GPU back end may call a drop-in, and so may the
// destructors of what a host function has captured.
#pragma once

#include <cstdint>
#include <pitchwise/error.hpp>

namespace pitchwise::runtime {

/// Who a call, a context or an allocation belongs to: Pitchwise's own API, or a drop-in. The
/// vendors leave undefined some things to which the native API gives a meaning.
enum class Api : std::uint8_t { native, vendor };

/// Stands for a call's name and its caller's stack. 0 is none.
using CallSite = std::uint32_t;

struct ApiCall {
  const char* name;
  Api api;
  /// Whether programs use its failure as an answer, so that a failure is no finding.
  bool is_query = false;
  /// Set by the first observer that needs it.
  CallSite site = 0;
  const ApiCall* outer = nullptr;
};

/// Lasts for a call, and tells observers of it. It is made before the runtime's lock is taken.
class CallScope {
 public:
  CallScope(const char* name, Api api, bool is_query);
  ~CallScope();
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;

  /// Tells observers that the call fails.
  void refuse(const Error& error) const;

 private:
  ApiCall call_;
  bool observed_;
};

/// This thread's innermost call, or null.
const ApiCall* current_call();
/// Its site; 0 outside a call, and while there are no observers.
CallSite current_site();

/// Marks what this thread allocates, frees or loads through a driver as the engine's own, and not
/// the program's. The driver's C interface has no argument that could tell a drop-in so.
class InternalUse {
 public:
  InternalUse();
  ~InternalUse();
  InternalUse(const InternalUse&) = delete;
  InternalUse& operator=(const InternalUse&) = delete;

  static bool is_active();

 private:
  bool was_active_;
};

}  // namespace pitchwise::runtime
