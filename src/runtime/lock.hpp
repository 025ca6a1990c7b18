// The lock that makes a call atomic: its look-ups, its checks and its submission.
//
// All of this layer is used under it. It is never held across a copy, a wait or a host function,
// and back ends run without it, so queued work never waits for a caller.
#pragma once

namespace pitchwise::runtime {

/// Holds the lock. It may nest, since dropping a host function runs the user's destructors.
class Lock {
 public:
  Lock();
  ~Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
};

/// Lets go of the lock for a while. Only what the caller owns a share of is sure to survive that.
class Unlocked {
 public:
  Unlocked();
  ~Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;

 private:
  int depth_;
};

bool holds_lock();

/// Lock, in the two halves that pthread_atfork() needs.
void lock();
void unlock();

}  // namespace pitchwise::runtime
