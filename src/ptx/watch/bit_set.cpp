#include "ptx/watch/bit_set.hpp"

#include <bit>
#include <vector>

namespace pitchwise::ptx {

BitSet::Page& BitSet::page(std::uint64_t number) { return pages_[number]; }

void BitSet::add_words(std::uint64_t first, std::uint64_t count) {
  for_words(first, count, [&](std::uint64_t index, std::uint64_t mask) { word(index) |= mask; });
}

void BitSet::absorb(BitSet& other) {
  pages_.merge(other.pages_);
  for (const auto& [number, theirs] : other.pages_) {
    Page& ours = page(number);
    for (std::size_t word = 0; word < page_words; ++word) ours[word] |= theirs[word];
  }
}

void BitSet::for_runs(base::FunctionRef<std::uint64_t, std::uint64_t> visit) const {
  std::vector<std::pair<std::uint64_t, const Page*>> sorted;
  sorted.reserve(pages_.size());
  for (const auto& [number, words] : pages_) sorted.emplace_back(number, &words);
  std::ranges::sort(sorted);
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  for (const auto& [number, words] : sorted) {
    for (std::size_t word = 0; word < page_words; ++word) {
      const std::uint64_t origin = ((number * page_words) + word) * word_bits;
      // Adding the lowest set bit carries through the lowest run of ones, so the AND clears that
      // run.
      for (std::uint64_t bits = (*words)[word]; bits != 0; bits &= bits + (bits & -bits)) {
        const auto skipped = static_cast<unsigned>(std::countr_zero(bits));
        if (origin + skipped != first + count) {
          if (count > 0) visit(first, count);
          first = origin + skipped;
          count = 0;
        }
        count += static_cast<unsigned>(std::countr_one(bits >> skipped));
      }
    }
  }
  if (count > 0) visit(first, count);
}

}  // namespace pitchwise::ptx
