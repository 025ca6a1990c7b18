// A bit for each byte of a range.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <vector>

#include "base/bit_words.hpp"

namespace pitchwise::base {

/// One thread sets bits, and any thread may read them meanwhile. The runs of bytes passed in must
/// not be empty, and must lie within the range.
class ByteMap {
 public:
  ByteMap(std::uintptr_t low, std::uintptr_t high)
      : low_(low), missing_(high - low), words_((missing_ / word_bits) + 1) {}

  void add(std::uintptr_t address, std::size_t bytes) {
    for_words(address - low_, bytes, [&](std::uint64_t index, std::uint64_t mask) {
      const std::uint64_t old = words_[index].load(std::memory_order_relaxed);
      missing_ -= static_cast<std::size_t>(std::popcount(mask & ~old));
      words_[index].store(old | mask, std::memory_order_relaxed);
    });
  }

  void remove(std::uintptr_t address, std::size_t bytes) {
    for_words(address - low_, bytes, [&](std::uint64_t index, std::uint64_t mask) {
      const std::uint64_t old = words_[index].load(std::memory_order_relaxed);
      missing_ += static_cast<std::size_t>(std::popcount(mask & old));
      words_[index].store(old & ~mask, std::memory_order_relaxed);
    });
  }

  /// The first byte from `address` on whose bit is `value`; `end` if there is none before that.
  [[nodiscard]] std::uintptr_t find(bool value, std::uintptr_t address, std::uintptr_t end) const {
    while (address < end) {
      const std::uint64_t bit = address - low_;
      const std::uint64_t word = words_[bit / word_bits].load(std::memory_order_relaxed);
      const std::uint64_t matches = (value ? word : ~word) >> (bit % word_bits);
      if (matches != 0)
        return std::min(end, address + static_cast<unsigned>(std::countr_zero(matches)));
      address += word_bits - (bit % word_bits);
    }
    return end;
  }

  [[nodiscard]] bool has_any(std::uintptr_t address, std::size_t bytes) const {
    std::uint64_t present = 0;
    for_words(address - low_, bytes, [&](std::uint64_t index, std::uint64_t mask) {
      present |= mask & words_[index].load(std::memory_order_relaxed);
    });
    return present != 0;
  }

  /// Only for the thread that sets bits.
  [[nodiscard]] bool is_full() const { return missing_ == 0; }

 private:
  std::uintptr_t low_;
  std::size_t missing_;
  std::vector<std::atomic<std::uint64_t>> words_;
};

}  // namespace pitchwise::base
