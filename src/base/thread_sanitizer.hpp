// A program may be built with ThreadSanitizer while this library is not. The sanitizer then sees
// the library's mutexes and its calls of memcpy, but not its atomics. These tell it of their order.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizer's names
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void* address);
[[gnu::weak, gnu::visibility("default")]] void __tsan_release(void* address);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace pitchwise::base {

/// Before a store that releases.
inline void note_release(const void* atomic) {
  if (__tsan_release != nullptr) __tsan_release(const_cast<void*>(atomic));
}

/// After a load that has seen that store.
inline void note_acquire(const void* atomic) {
  if (__tsan_acquire != nullptr) __tsan_acquire(const_cast<void*>(atomic));
}

}  // namespace pitchwise::base
