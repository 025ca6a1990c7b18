// What the sparse bitmaps of this folder have in common.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace pitchwise::ptx {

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

/// Remembers where some pages are, to spare a search for each use.
template <class Page>
class RecentPages {
 public:
  template <class Find>
  Page& get(std::uint64_t number, const Find& find) {
    Entry& entry = entries_[number % entries_.size()];
    if (entry.number != number) [[unlikely]]
      entry = {number, &find(number)};
    return *entry.page;
  }

 private:
  struct Entry {
    std::uint64_t number = ~std::uint64_t{0};
    Page* page = nullptr;
  };

  std::array<Entry, 64> entries_;
};

}  // namespace pitchwise::ptx
