#include "runtime/lock.hpp"

#include <mutex>
#include <utility>

namespace pitchwise::runtime {
namespace {

constinit std::mutex mutex;
constinit thread_local int depth = 0;

}  // namespace

void lock() {
  if (depth++ == 0) mutex.lock();
}

void unlock() {
  if (--depth == 0) mutex.unlock();
}

bool holds_lock() { return depth > 0; }

Lock::Lock() { lock(); }
Lock::~Lock() { unlock(); }

Unlocked::Unlocked() : depth_(std::exchange(depth, 0)) { mutex.unlock(); }

Unlocked::~Unlocked() {
  mutex.lock();
  depth = depth_;
}

}  // namespace pitchwise::runtime
