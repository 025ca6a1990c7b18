// Submitting copies whose sources may be read ahead of their stream: one, or many as one command.
#pragma once

#include <unordered_set>

#include "runtime/operands.hpp"
#include "runtime/staging.hpp"
#include "runtime/stream.hpp"

namespace pitchwise::runtime {

/// As Stream::submit(). A source that is read during the call is read without the runtime's lock.
void submit_copy(Stream& stream, Copy&& copy, SourceRead read);
/// The same for a batch that has been planned.
void submit_copy(Stream& stream, BatchCopy&& batch, SourceRead read);

/// Collects the allocations of many operands, each once.
class AllocationSet {
 public:
  AllocationSet() = default;
  /// `distinct` must not turn up in later operands.
  explicit AllocationSet(std::vector<AllocationRef> distinct) : all_(std::move(distinct)) {}

  void add(plan::Side side, const AllocationRef& allocation);
  void add(const Operands& operands);
  std::vector<AllocationRef> take() && { return std::move(all_); }

 private:
  std::vector<AllocationRef> all_;
  std::unordered_set<const Allocation*> seen_;
  std::array<const Allocation*, 2> last_{};
};

/// Makes one command of a batch's entries. What becomes of entries that depend on each other goes
/// by the stream's API. In the native one, a byte written twice is an error and all sources are
/// read first. The vendors leave it undefined and refuse nothing, so there they run one after
/// another.
class BatchBuilder {
 public:
  explicit BatchBuilder(std::size_t count, AllocationSet allocations = {});

  /// `operands` are those of `region`.
  void add(const plan::RegionRef& region, const Operands& operands, SourceRead read);
  /// For an entry whose allocations the builder was made with.
  void add(const plan::RegionRef& region, SourceRead read);

  /// For an entry whose flags ask that a GPU's multiprocessors be left alone.
  void prefer_overlap() { prefers_overlap_ = true; }

  /// Whether the command will touch what a drop-in takes for pageable memory.
  [[nodiscard]] bool reads_pageable() const { return reads_pageable_; }
  [[nodiscard]] bool writes_pageable() const { return writes_pageable_; }
  /// Whether an entry goes from pinned memory to pinned memory.
  [[nodiscard]] bool copies_within_host() const { return copies_within_host_; }

  /// Stages and plans without the runtime's lock, and then submits. For one use.
  void submit(Stream& stream, GpuOptions options = {});

 private:
  BatchCopy stage_and_plan(const Stream& stream);

  StagedEntries entries_;
  AllocationSet allocations_;
  EarlyReads early_reads_;
  bool reads_pageable_ = false;
  bool writes_pageable_ = false;
  bool copies_within_host_ = false;
  bool prefers_overlap_ = false;
};

}  // namespace pitchwise::runtime
