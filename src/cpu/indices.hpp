// Checking lists of block numbers, in less time than moving a byte for each takes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace pitchwise::cpu {

using Indices = std::span<const std::int64_t>;

/// The position of the first index that is negative, or not below `limit`.
std::optional<std::size_t> first_out_of_range(Indices indices, std::size_t limit);

/// True only if all are in range and none repeats. It is quick, but gives false for a list that has
/// few of the numbers below `limit`.
bool are_surely_distinct(Indices indices, std::size_t limit);

/// The numbers in a list, all of which are in range.
class IndexSet {
 public:
  IndexSet(Indices indices, std::size_t limit);

  /// One that the list has twice.
  [[nodiscard]] std::optional<std::int64_t> repeated() const { return repeated_; }
  [[nodiscard]] bool contains(std::int64_t index) const;

 private:
  // A bit for each number below the limit or, where nearly all would be 0, the numbers in order.
  std::vector<std::uint64_t> bits_;
  std::vector<std::int64_t> sorted_;
  std::optional<std::int64_t> repeated_;
};

}  // namespace pitchwise::cpu
