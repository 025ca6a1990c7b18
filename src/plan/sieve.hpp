// A linear-time first look at a batch of many small regions, for which sorting would take as long
// as copying. It marks what they write in a coarse bitmap, and so clears most of them.
#pragma once

#include <optional>

#include "plan/region_list.hpp"
#include "plan/survey.hpp"

namespace pitchwise::plan {

class Sieve {
 public:
  /// Nothing where it would not pay: for few or large regions, or ones spread too thinly.
  static std::optional<Sieve> over(const RegionList& regions, const Survey& survey);

  /// Notes the sources too. They do not contend with each other.
  void add_sources(const RegionList& regions);

  /// Whether no byte can be both written and touched by another operand.
  [[nodiscard]] bool clears_all() const { return contested_.empty(); }
  /// Whether this operand certainly shares no byte with one that matters to it.
  [[nodiscard]] bool clears(RegionRef region, Side side) const;

 private:
  Sieve(Bounds destinations, int shift);

  void contest(std::size_t word, std::uint64_t bits);

  Bounds range_;
  int shift_;  // a bit stands for 2^shift_ bytes
  base::ScratchVector<std::uint64_t> written_;
  base::ScratchVector<std::uint64_t> contested_;
};

}  // namespace pitchwise::plan
