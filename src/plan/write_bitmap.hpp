// A linear-time filter for a batch of many small regions, which would take as long to sort as to
// copy. It marks what they write in a coarse bitmap. Only operands that share a written bit with
// another operand need the hazard search.
#pragma once

#include <optional>

#include "plan/batch_stats.hpp"
#include "plan/helpers.hpp"
#include "plan/region_list.hpp"

namespace pitchwise::plan {

class WriteBitmap {
 public:
  /// Nothing where it would not pay: for few or large regions, or rows spread too thinly.
  static std::optional<WriteBitmap> over(const RegionList& regions, const BatchStats& stats,
                                         const Helpers& helpers);

  /// Marks a conflict wherever a source meets a written bit. Sources never conflict with each
  /// other.
  void add_sources(const RegionList& regions);

  /// Whether no byte can be both written and touched by another operand.
  [[nodiscard]] bool is_conflict_free() const { return conflicts_.empty(); }
  /// Whether this operand touches no bit with a conflict, and so is in no hazard.
  [[nodiscard]] bool cannot_conflict(RegionRef region, Side side) const;

 private:
  WriteBitmap(Bounds destinations, int shift, std::size_t most_words);

  void add_destinations(const RegionList& regions, std::size_t begin, std::size_t end,
                        bool any_strided);
  /// Takes in the marks of another, over the same range.
  void merge(const WriteBitmap& other);
  void mark_conflict(std::size_t word, std::uint64_t bits);

  Bounds range_;
  int shift_;  // a bit stands for 2^shift_ bytes
  /// A longer range wraps round, so that distant bytes share bits.
  std::size_t word_mask_;
  base::ScratchVector<std::uint64_t> written_;
  base::ScratchVector<std::uint64_t> conflicts_;
};

}  // namespace pitchwise::plan
