// A sparse set of numbers, whose size does not grow when they are added again.
#pragma once

#include <unordered_map>

#include "base/function_ref.hpp"
#include "ptx/watch/pages.hpp"

namespace pitchwise::ptx {

class BitSet {
 public:
  BitSet() = default;
  BitSet(const BitSet&) = delete;
  BitSet& operator=(const BitSet&) = delete;
  ~BitSet() = default;

  /// `count` > 0.
  [[gnu::always_inline]] void add(std::uint64_t first, std::uint64_t count) {
    if ((first % word_bits) + count > word_bits) return add_words(first, count);
    word(first / word_bits) |= ~std::uint64_t{0} >> (word_bits - count) << (first % word_bits);
  }
  /// Leaves `other` fit only to be destroyed.
  void absorb(BitSet& other);

  [[nodiscard]] bool empty() const { return pages_.empty(); }
  /// Calls visit(first, count) for the longest runs, in ascending order.
  void for_runs(base::FunctionRef<std::uint64_t, std::uint64_t> visit) const;

 private:
  static constexpr std::uint64_t page_words = 64;
  using Page = std::array<std::uint64_t, page_words>;

  Page& page(std::uint64_t number);
  [[gnu::always_inline]] std::uint64_t& word(std::uint64_t index) {
    return recent_.get(index / page_words, [&](std::uint64_t number) -> Page& {
      return page(number);
    })[index % page_words];
  }
  void add_words(std::uint64_t first, std::uint64_t count);

  std::unordered_map<std::uint64_t, Page> pages_;
  RecentPages<Page> recent_;
};

}  // namespace pitchwise::ptx
