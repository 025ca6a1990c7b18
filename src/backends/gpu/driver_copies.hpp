// Handing copies to the driver, in as few calls as the stream allows.
#pragma once

#include "backends/gpu/card.hpp"

namespace pitchwise::gpu {

class DriverCopies {
 public:
  /// A folded region that is not empty, whose ends lie in one allocation each. One that is not
  /// pitched becomes as many copies as it takes.
  void add(const plan::RegionRef& region);
  /// A valid entry that may name arrays, and so counts in elements of this size.
  void add(const cuda::CUDA_MEMCPY3D_BATCH_OP& entry, std::size_t element_size);

  [[nodiscard]] bool empty() const { return sizes_.empty() && boxes_.empty(); }
  [[nodiscard]] std::size_t size() const { return sizes_.size() + boxes_.size(); }
  /// Passes that hint on with the copies of regions.
  void prefer_overlap() { flags_ = cuda::CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE; }
  /// The plain calls read pageable memory ahead of the stream, and wait for the stream if they
  /// write it or copy from host to host. `prefers_batch` gives even a single copy to the batch
  /// calls.
  void submit(const Target& target, bool prefers_batch) const;

 private:
  void submit_batches(StreamHandle stream) const;
  void submit_one_by_one(StreamHandle stream) const;

  base::ScratchVector<cuda::CUdeviceptr> dsts_;
  base::ScratchVector<cuda::CUdeviceptr> srcs_;
  base::ScratchVector<std::size_t> sizes_;
  base::ScratchVector<cuda::CUDA_MEMCPY3D_BATCH_OP> boxes_;
  base::ScratchVector<std::size_t> element_sizes_;
  unsigned flags_ = 0;
};

}  // namespace pitchwise::gpu
