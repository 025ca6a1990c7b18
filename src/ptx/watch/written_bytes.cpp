#include "ptx/watch/written_bytes.hpp"

namespace pitchwise::ptx {

WrittenBytes::Page& WrittenBytes::page(std::uint64_t number) {
  const std::scoped_lock lock(mutex_);
  return pages_[number];
}

inline WrittenBytes::Word& WrittenBytes::View::word(std::uint64_t index) {
  const auto find = [&](std::uint64_t number) -> Page& { return all_.page(number); };
  return recent_.get(index / page_words, find)[index % page_words];
}

void WrittenBytes::View::add(std::uintptr_t address, std::size_t bytes) {
  for_words(address, bytes, [&](std::uint64_t index, std::uint64_t mask) {
    Word& bits = word(index);
    if (~mask == 0) {
      bits.store(mask, std::memory_order_relaxed);
    } else if ((mask & ~bits.load(std::memory_order_relaxed)) != 0) {
      bits.fetch_or(mask, std::memory_order_relaxed);
    }
  });
}

bool WrittenBytes::View::has_all(std::uintptr_t address, std::size_t bytes) {
  std::uint64_t missing = 0;
  for_words(address, bytes, [&](std::uint64_t index, std::uint64_t mask) {
    missing |= mask & ~word(index).load(std::memory_order_relaxed);
  });
  return missing == 0;
}

bool WrittenBytes::View::has_any(std::uintptr_t address, std::size_t bytes) {
  std::uint64_t present = 0;
  for_words(address, bytes, [&](std::uint64_t index, std::uint64_t mask) {
    present |= mask & word(index).load(std::memory_order_relaxed);
  });
  return present != 0;
}

}  // namespace pitchwise::ptx
