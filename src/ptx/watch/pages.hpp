// What the sparse bitmaps of this folder have in common.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "base/bit_words.hpp"

namespace pitchwise::ptx {

using base::for_words;
using base::word_bits;

/// Remembers where some pages are, to spare a search for each use.
template <class Page>
class RecentPages {
 public:
  template <class Find>
  Page& get(std::uint64_t number, const Find& find) {
    const Entry& entry = entries_[number & mask_];
    if (entry.number != number) [[unlikely]]
      return remember(number, find(number));
    return *entry.page;
  }

 private:
  struct Entry {
    std::uint64_t number = ~std::uint64_t{0};
    Page* page = nullptr;
  };

  // It grows with the misses, so that it is small for a small launch and serves random accesses
  // too.
  Page& remember(std::uint64_t number, Page& page) {
    constexpr std::size_t most_entries = std::size_t{1} << 16;
    if (++misses_ > 4 * entries_.size() && entries_.size() < most_entries) {
      entries_.assign(4 * entries_.size(), {});
      mask_ = entries_.size() - 1;
    }
    entries_[number & mask_] = {number, &page};
    return page;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(16);
  std::size_t mask_ = entries_.size() - 1;
  std::size_t misses_ = 0;
};

}  // namespace pitchwise::ptx
