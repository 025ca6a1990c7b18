// Opaque handles. They are looked up, never dereferenced, so junk and stale ones are harmless.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>

namespace pitchwise::runtime {

/// Passed as the vendors' pointer types are.
using Handle = std::uintptr_t;

/// A number that nothing else in this process has had, counting from 1.
std::uint64_t fresh_id();

/// The handles of one type of object. T has a member `Handle handle`, which starts as 0.
template <class T>
class Handles {
 public:
  /// The object's handle, which is valid while something else keeps the object alive.
  Handle add_weak(const std::shared_ptr<T>& object) {
    if (slots_.size() >= sweep_at_) {
      std::erase_if(slots_, [](const auto& slot) { return slot.second.object.expired(); });
      sweep_at_ = (2 * slots_.size()) + 64;
    }
    // Unlike any pointer or small number that might be passed by mistake.
    if (object->handle == 0) object->handle = (Handle{0x5057} << 48) + (fresh_id() * 16);
    slots_[object->handle].object = object;
    return object->handle;
  }

  /// The same, but the table keeps the object until remove().
  Handle add_owned(const std::shared_ptr<T>& object) {
    const Handle handle = add_weak(object);
    slots_[handle].owner = object;
    return handle;
  }

  /// Null for anything but a live handle.
  [[nodiscard]] std::shared_ptr<T> find(Handle handle) const {
    const auto slot = slots_.find(handle);
    return slot == slots_.end() ? nullptr : slot->second.object.lock();
  }

  [[nodiscard]] bool owns(Handle handle) const {
    const auto slot = slots_.find(handle);
    return slot != slots_.end() && slot->second.owner != nullptr;
  }

  void remove(Handle handle) { slots_.erase(handle); }

  template <class Predicate>
  void remove_if(const Predicate& chosen) {
    std::erase_if(slots_, [&](const auto& slot) {
      const auto object = slot.second.object.lock();
      return !object || chosen(*object);
    });
  }

 private:
  struct Slot {
    std::weak_ptr<T> object;
    std::shared_ptr<T> owner;
  };

  std::unordered_map<Handle, Slot> slots_;
  std::size_t sweep_at_ = 64;
};

}  // namespace pitchwise::runtime
