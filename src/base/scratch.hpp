// Memory for what lives no longer than one call, so that repeating the call allocates nothing.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace pitchwise::base {

/// While one lives, this thread's scratch memory comes from an arena that the thread keeps, and
/// that grows to the most it has needed. Nothing taken in the scope may outlive it or leave the
/// thread. Outside a scope, scratch memory is the heap's and has no such limits.
class ScratchScope {
 public:
  ScratchScope();
  ~ScratchScope();
  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;
};

/// While one lives, this thread's scratch memory is the heap's, even within a ScratchScope. For
/// calling code that knows nothing of that scope.
class ScratchPause {
 public:
  ScratchPause();
  ~ScratchPause();
  ScratchPause(const ScratchPause&) = delete;
  ScratchPause& operator=(const ScratchPause&) = delete;
};

void* take_scratch(std::size_t bytes);
void give_back_scratch(void* memory, std::size_t bytes) noexcept;

template <class T>
struct ScratchAllocator {
  using value_type = T;

  ScratchAllocator() = default;
  template <class Other>
  ScratchAllocator(const ScratchAllocator<Other>& /*other*/) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
  T* allocate(std::size_t count) { return static_cast<T*>(take_scratch(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept {
    give_back_scratch(static_cast<void*>(memory), count * sizeof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)
  friend bool operator==(ScratchAllocator /*a*/, ScratchAllocator /*b*/) { return true; }
};

template <class T>
using ScratchVector = std::vector<T, ScratchAllocator<T>>;
template <class Key, class T>
using ScratchMap = std::map<Key, T, std::less<>, ScratchAllocator<std::pair<const Key, T>>>;

}  // namespace pitchwise::base
