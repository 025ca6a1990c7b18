#include "base/scratch.hpp"

#include <algorithm>
#include <new>

#include "base/checked.hpp"

namespace pitchwise::base {
namespace {

// A stack. What does not fit comes from the heap, and is counted toward the next size.
struct Arena {
  std::byte* start;
  std::size_t size;
  std::size_t top;
  std::size_t overflow;
  int scopes;
  int pauses;
};

constinit thread_local Arena arena{};

std::size_t room_for(std::size_t bytes) {
  return round_up(std::max<std::size_t>(bytes, 1), __STDCPP_DEFAULT_NEW_ALIGNMENT__);
}

void resize(std::size_t size) {
  operator delete(arena.start);
  arena.start = size == 0 ? nullptr : static_cast<std::byte*>(operator new(size, std::nothrow));
  arena.size = arena.start != nullptr ? size : 0;
}

struct FreeAtThreadExit {
  ~FreeAtThreadExit() { resize(0); }
};

}  // namespace

ScratchScope::ScratchScope() { ++arena.scopes; }

ScratchScope::~ScratchScope() {
  if (--arena.scopes > 0) return;
  if (arena.overflow > 0) {
    thread_local const FreeAtThreadExit owner;
    resize(arena.size + (2 * arena.overflow));
  }
  arena.top = arena.overflow = 0;
}

ScratchPause::ScratchPause() { ++arena.pauses; }
ScratchPause::~ScratchPause() { --arena.pauses; }

void* take_scratch(std::size_t bytes) {
  Arena& mine = arena;
  if (mine.scopes == 0 || mine.pauses > 0) return operator new(bytes);
  const std::size_t room = room_for(bytes);
  if (room > mine.size - mine.top) {
    void* memory = operator new(bytes);
    mine.overflow += room;
    return memory;
  }
  mine.top += room;
  return mine.start + mine.top - room;
}

void give_back_scratch(void* memory, std::size_t bytes) noexcept {
  Arena& mine = arena;
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(mine.start);
  if (offset >= mine.size) return operator delete(memory);
  if (offset + room_for(bytes) == mine.top) mine.top = offset;
}

}  // namespace pitchwise::base
