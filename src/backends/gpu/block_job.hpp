// A block table as one launch: the kernel reads the two lists of indices, and the host does nothing
// for each block.
#pragma once

#include "backends/gpu/job.hpp"

namespace pitchwise::gpu {

class BlockJob {
 public:
  /// Whether the kernel can make these copies, and should. `memory_map` has their allocations.
  static bool takes(const runtime::BatchCopy& copies, const MemoryMap& memory_map);

  /// For copies that it takes. Throws Error if they are too many for one launch.
  BlockJob(const runtime::BatchCopy& copies, const MemoryMap& memory_map);

  void submit(const Target& target) const;

 private:
  std::shared_ptr<const runtime::BlockTable> table_;
  BlockParameters parameters_{};
  unsigned max_sms_ = 0;
  bool has_only_spans_ = false;
};

}  // namespace pitchwise::gpu
