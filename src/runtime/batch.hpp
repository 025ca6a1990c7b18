// Turning many copies into one command, and reading sources ahead of their stream.
#pragma once

#include <unordered_set>

#include "runtime/operands.hpp"
#include "runtime/visit.hpp"

namespace pitchwise::runtime {

/// Copies a region to host memory, and returns when that is done.
using HostCopy = std::function<void(const plan::RegionRef& region)>;

/// Reads a copy's source now, without the runtime's lock, and has the copy use what was read.
void stage(Copy& copy, const HostCopy& read);

/// Collects the allocations of many operands, each once.
class HoldSet {
 public:
  void add(const Operands& operands);
  std::vector<Hold> take() && { return std::move(holds_); }

 private:
  std::vector<Hold> holds_;
  std::unordered_set<const Allocation*> seen_;
  std::array<const Allocation*, 2> last_{};
};

/// What one entry of a plan touches. The plan's regions cannot tell: one may join entries that lie
/// in different allocations.
struct EntryBounds {
  plan::Bounds src;
  plan::Bounds dst;
};

/// Throws Error, naming the entry, if one leaves its allocation.
std::vector<Hold> holds_for(std::span<const EntryBounds> entries, plan::Shift shift,
                            Directory* directory = nullptr);

class BatchBuilder {
 public:
  /// What becomes of entries that depend on each other.
  enum class Dependence : std::uint8_t {
    as_library,  ///< a byte written twice is an error, and all sources are read first
    in_order,    ///< they run one after another: the vendors leave this undefined, and refuse none
  };

  explicit BatchBuilder(std::size_t count);

  /// `operands` are those of `region`. If `read_now`, its source is read before finish() returns.
  void add(const plan::RegionRef& region, const Operands& operands, SourceRead read);
  /// Whether the command will touch pageable memory.
  [[nodiscard]] bool reads_pageable() const { return reads_pageable_; }
  [[nodiscard]] bool writes_pageable() const { return writes_pageable_; }
  /// Stages and plans, without the runtime's lock.
  Copies finish(const HostCopy& read, Dependence dependence) &&;

 private:
  Hold stage_early_sources(const HostCopy& read);

  plan::RegionList entries_;
  std::vector<std::size_t> early_;
  HoldSet holds_;
  bool reads_pageable_ = false;
  bool writes_pageable_ = false;
};

}  // namespace pitchwise::runtime
