// The lock that makes a call atomic: its look-ups, its checks and its submission. There is one in
// the process, for the native API and all drop-ins. CONTRIBUTING.md has the order of all locks.
//
// All of this layer is used under it. It is let go for a copy, a wait or a host function, and the
// software device runs without it, so queued work never waits for a caller. A function that lets go
// of it says so in its header.
#pragma once

#include <cstdint>

namespace pitchwise::runtime {

/// Holds the lock. It may nest, since calls do (see call_scope.hpp).
class Lock {
 public:
  /// What Unlocked does within a nested Lock.
  enum class IfNested : std::uint8_t {
    let_go,
    /// For a drop-in: never release an outer caller's lock, since a real driver would not.
    keep,
  };

  explicit Lock(IfNested if_nested = IfNested::let_go);
  ~Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  bool was_kept_;
};

/// Lets go of the lock for a while. Only what the caller owns a share of is sure to survive that.
class Unlocked {
 public:
  Unlocked();
  ~Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;

 private:
  int depth_;  ///< 0 if it had nothing to let go of
};

bool holds_lock();

/// Lock, in two halves.
void lock();
void unlock();

/// Once a drop-in is loaded, any call of "the driver" may take the lock.
void note_drop_in_loaded();
bool is_drop_in_loaded();

}  // namespace pitchwise::runtime
