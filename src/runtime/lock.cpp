#include "runtime/lock.hpp"

#include <atomic>
#include <mutex>
#include <utility>

namespace pitchwise::runtime {
namespace {

struct Holder {
  int depth = 0;
  /// Whether Unlocked must do nothing.
  bool kept = false;
};

constinit std::mutex mutex;
constinit thread_local Holder holder;
constinit std::atomic<bool> drop_in_loaded = false;

}  // namespace

void lock() {
  if (holder.depth++ == 0) mutex.lock();
}

void unlock() {
  if (--holder.depth == 0) mutex.unlock();
}

bool holds_lock() { return holder.depth > 0; }

Lock::Lock(IfNested if_nested) : was_kept_(holder.kept) {
  holder.kept |= if_nested == IfNested::keep && holder.depth > 0;
  lock();
}

Lock::~Lock() {
  holder.kept = was_kept_;
  unlock();
}

Unlocked::Unlocked() : depth_(holder.kept ? 0 : std::exchange(holder.depth, 0)) {
  if (depth_ > 0) mutex.unlock();
}

Unlocked::~Unlocked() {
  if (depth_ == 0) return;
  mutex.lock();
  holder.depth = depth_;
}

void note_drop_in_loaded() { drop_in_loaded = true; }
bool is_drop_in_loaded() { return drop_in_loaded; }

}  // namespace pitchwise::runtime
