#include "base/scratch.hpp"

#include <algorithm>
#include <new>

#include "base/checked.hpp"

namespace pitchwise::base {
namespace {

// A stack. What does not fit comes from the heap, and is counted toward the next size.
struct Block {
  std::byte* start;
  std::size_t size;
  std::size_t top;
  std::size_t overflow;
  int scopes;
};

constinit thread_local Block block{};

std::size_t room_for(std::size_t bytes) {
  return round_up(std::max<std::size_t>(bytes, 1), __STDCPP_DEFAULT_NEW_ALIGNMENT__);
}

void resize(std::size_t size) {
  operator delete(block.start);
  block.start = size == 0 ? nullptr : static_cast<std::byte*>(operator new(size, std::nothrow));
  block.size = block.start != nullptr ? size : 0;
}

struct FreeAtThreadExit {
  ~FreeAtThreadExit() { resize(0); }
};

}  // namespace

ScratchScope::ScratchScope() { ++block.scopes; }

ScratchScope::~ScratchScope() {
  if (--block.scopes > 0) return;
  if (block.overflow > 0) {
    thread_local const FreeAtThreadExit owner;
    resize(block.size + (2 * block.overflow));
  }
  block.top = block.overflow = 0;
}

void* take_scratch(std::size_t bytes) {
  Block& mine = block;
  if (mine.scopes == 0) return operator new(bytes);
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
  Block& mine = block;
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(mine.start);
  if (offset >= mine.size) return operator delete(memory);
  if (offset + room_for(bytes) == mine.top) mine.top = offset;
}

}  // namespace pitchwise::base
