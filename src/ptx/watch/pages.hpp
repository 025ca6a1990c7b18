// What the sparse bitmaps of this folder have in common.
#pragma once

#include <algorithm>
#include <array>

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
