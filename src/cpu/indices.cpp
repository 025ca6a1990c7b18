#include "cpu/indices.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>

#include "cpu/engine.hpp"
#include "cpu/threads.hpp"

namespace pitchwise::cpu {
namespace {

constexpr std::size_t word_bits = 64;

constexpr std::uint64_t bit_of(std::size_t number) {
  return std::uint64_t{1} << (number % word_bits);
}

// As many as will share the copy, so that each finds its indices in its own cache.
std::size_t threads_for(Indices indices) {
  const Tuning& tuning = config().tuning;
  const std::size_t shares = indices.size() * tuning.row_work / tuning.work_per_thread;
  return shares < 2 ? 1 : std::min(shares, copy_thread_count());
}

template <class T>
std::span<T> share_of(std::span<T> all, std::size_t share, std::size_t shares) {
  return all.first(all.size() * (share + 1) / shares).subspan(all.size() * share / shares);
}

// With no comparison, this is vectorised on every processor.
bool are_in_range(Indices indices, std::size_t limit) {
  std::uint64_t signs = 0;
#pragma GCC unroll 4
  for (const std::int64_t index : indices) {
    signs |= static_cast<std::uint64_t>(index) | (limit - 1 - static_cast<std::uint64_t>(index));
  }
  return signs >> (word_bits - 1) == 0;
}

// It stops at one that is out of range. Stores alone are three times as fast as setting bits.
void mark(Indices indices, std::size_t limit, std::uint8_t* map) {
#pragma GCC unroll 4
  for (const std::int64_t index : indices) {
    if (static_cast<std::size_t>(index) >= limit) return;
    map[index] = 1;
  }
}

// Of the bytes that are 0 or 1 in these words.
std::size_t count_marks(std::span<const std::uint64_t> words) {
  constexpr std::size_t most_at_once = 31;  // so that the sum of all bytes fits one
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::size_t count = 0;
  for (std::size_t first = 0; first < words.size(); first += most_at_once) {
    std::uint64_t sums = 0;
    for (std::size_t at = first; at < std::min(first + most_at_once, words.size()); ++at)
      sums += words[at];
    count += sums * ones >> (word_bits - 8);
  }
  return count;
}

}  // namespace

std::optional<std::size_t> first_out_of_range(Indices indices, std::size_t limit) {
  const std::size_t threads = threads_for(indices);
  std::atomic<bool> fails = false;
  run_tasks(threads, threads, [&](std::size_t share) {
    if (!are_in_range(share_of(indices, share, threads), limit)) fails = true;
  });
  if (!fails) return std::nullopt;
  const auto is_outside = [&](std::int64_t index) {
    return static_cast<std::size_t>(index) >= limit;
  };
  // It is not found if another thread has changed it back.
  return std::min(std::ranges::find_if(indices, is_outside), indices.end() - 1) - indices.begin();
}

// Each thread marks its indices in a map of its own. Then the marks are counted.
bool are_surely_distinct(Indices indices, std::size_t limit) {
  const std::size_t words = (limit / sizeof(std::uint64_t)) + 1;
  // The maps take no more memory than the indices do.
  const std::size_t threads = std::min(threads_for(indices), indices.size() / words);
  if (threads == 0) return false;
  const auto memory = std::make_unique_for_overwrite<std::uint64_t[]>(threads * words);
  const auto map = [&](std::size_t share) { return std::span(&memory[share * words], words); };
  run_tasks(threads, threads, [&](std::size_t share) {
    std::ranges::fill(map(share), 0);
    mark(share_of(indices, share, threads), limit,
         reinterpret_cast<std::uint8_t*>(map(share).data()));
  });
  for (std::size_t share = 1; share < threads; ++share) {
    std::ranges::transform(map(0), map(share), map(0).begin(), std::bit_or());
  }
  return count_marks(map(0)) == indices.size();
}

IndexSet::IndexSet(Indices indices, std::size_t limit) {
  constexpr std::size_t most_words_each = 64;
  if (limit / word_bits <= most_words_each * indices.size()) {
    bits_.resize((limit / word_bits) + 1);
    std::uint64_t* const words = bits_.data();
    std::uint64_t twice = 0;
#pragma GCC unroll 4
    for (const std::int64_t index : indices) {
      const std::size_t number = std::min(static_cast<std::size_t>(index), limit);
      twice |= words[number / word_bits] & bit_of(number);
      words[number / word_bits] |= bit_of(number);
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
  return number / word_bits < bits_.size() && (bits_[number / word_bits] & bit_of(number)) != 0;
}

}  // namespace pitchwise::cpu
