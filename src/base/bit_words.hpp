// Runs of bits in bitmaps.
#pragma once

#include <cstdint>

namespace pitchwise::base {

inline constexpr std::uint64_t word_bits = 64;

/// Calls visit(word, mask) for the words that hold `count` bits from bit `first` on; `count` > 0.
template <class Visit>
void for_words(std::uint64_t first, std::uint64_t count, const Visit& visit) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  const std::uint64_t last = first + (count - 1);
  std::uint64_t mask = all << (first % word_bits);
  for (std::uint64_t word = first / word_bits; word < last / word_bits; ++word) {
    visit(word, mask);
    mask = all;
  }
  visit(last / word_bits, mask & (all >> (word_bits - 1 - (last % word_bits))));
}

}  // namespace pitchwise::base
