#include "plan/indices.hpp"

#include <algorithm>
#include <array>

namespace pitchwise::plan {
namespace {

constexpr std::size_t word_bits = 64;
// Loading one is faster than a shift by a variable, on x86.
constexpr auto masks = [] {
  std::array<std::uint64_t, word_bits> bits{};
  for (std::size_t bit = 0; bit < word_bits; ++bit) bits[bit] = std::uint64_t{1} << bit;
  return bits;
}();

}  // namespace

std::optional<std::size_t> first_out_of_range(Indices indices, std::size_t limit) {
  // With no comparison, this is vectorised on every processor.
  std::uint64_t signs = 0;
#pragma GCC unroll 4
  for (const std::int64_t index : indices) {
    signs |= static_cast<std::uint64_t>(index) | (limit - 1 - static_cast<std::uint64_t>(index));
  }
  if (signs >> (word_bits - 1) == 0) return std::nullopt;
  const auto is_outside = [&](std::int64_t index) {
    return static_cast<std::size_t>(index) >= limit;
  };
  return std::ranges::find_if(indices, is_outside) - indices.begin();
}

IndexSet::IndexSet(Indices indices, std::size_t limit) {
  constexpr std::size_t most_words_each = 64;
  if (limit / word_bits <= most_words_each * indices.size()) {
    bits_.resize((limit / word_bits) + 1);
    std::uint64_t* const words = bits_.data();
    std::uint64_t twice = 0;
#pragma GCC unroll 4
    for (const std::int64_t index : indices) {
      const auto number = static_cast<std::size_t>(index);
      twice |= words[number / word_bits] & masks[number % word_bits];
      words[number / word_bits] |= masks[number % word_bits];
    }
    if (twice == 0) return;
  }
  sorted_.assign(indices.begin(), indices.end());
  std::ranges::sort(sorted_);
  if (const auto pair = std::ranges::adjacent_find(sorted_); pair != sorted_.end())
    repeated_ = *pair;
}

bool IndexSet::contains(std::int64_t index) const {
  if (bits_.empty()) return std::ranges::binary_search(sorted_, index);
  const auto number = static_cast<std::size_t>(index);
  return (bits_[number / word_bits] & masks[number % word_bits]) != 0;
}

}  // namespace pitchwise::plan
