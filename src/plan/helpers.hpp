#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "base/function_ref.hpp"

namespace pitchwise::plan {

/// Threads that share the planning of a large batch. Not for use within a base::ScratchScope.
struct Helpers {
  std::size_t threads = 1;
  /// As cpu::run_tasks().
  void (*run_tasks)(std::size_t tasks, std::size_t threads,
                    base::FunctionRef<std::size_t> task) = nullptr;

  /// Merging what the threads have found takes longer with each one.
  [[nodiscard]] std::size_t shares_for(std::size_t entries) const {
    constexpr std::size_t fewest_entries_each = 8192;
    constexpr std::size_t most_shares = 8;
    return std::clamp<std::size_t>(entries / fewest_entries_each, 1,
                                   std::min(threads, most_shares));
  }

  /// Calls work(share, begin, end) for each share of the entries. False if any has thrown.
  template <class Work>
  [[nodiscard]] bool share(std::size_t entries, const Work& work) const {
    const std::size_t shares = shares_for(entries);
    std::atomic<bool> has_thrown = false;
    run_tasks(shares, shares, [&](std::size_t index) {
      try {
        work(index, entries * index / shares, entries * (index + 1) / shares);
      } catch (...) {
        has_thrown = true;
      }
    });
    return !has_thrown;
  }
};

}  // namespace pitchwise::plan
