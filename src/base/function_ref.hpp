#pragma once

#include <utility>

namespace pitchwise::base {

/// A borrowed callable that returns nothing. Unlike std::function it never allocates.
template <class... Args>
class FunctionRef {
 public:
  template <class Callable>
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Args... args) {
          (*static_cast<const Callable*>(erased))(std::forward<Args>(args)...);
        }) {}

  void operator()(Args... args) const { call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  void (*call_)(const void*, Args...);
};

}  // namespace pitchwise::base
