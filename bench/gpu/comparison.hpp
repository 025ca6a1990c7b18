// Timing implementations on a GPU: on the same memory, in turn, in shuffled order.
#pragma once

#include <map>
#include <span>

#include "gpu/driver.hpp"
#include "harness/pages.hpp"
#include "harness/result.hpp"

namespace bench::gpu {

class Comparison {
 public:
  /// Throws if the GPU or the host has too little memory.
  Comparison(const Gpu& gpu, std::span<const Workload> workloads);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;
  ~Comparison() = default;

  /// Times are between two events on an idle stream, so they include the host's time to submit.
  /// Throws if any destination, gaps included, is not that of a plain byte loop. A call that the
  /// driver refuses is left out, with a line on standard error.
  Result compare(const Workload& workload, std::span<const Implementation> implementations,
                 std::size_t rounds);

 private:
  struct Ends {
    const std::byte* src;
    std::byte* dst;
  };

  Comparison(const Gpu& gpu, std::span<const Workload> workloads, std::size_t size);
  Ends ends_of(const Workload& workload) const;
  void verify(const Workload& workload, const Implementation& implementation, const Runner& run);
  void move(std::byte* to, const std::byte* from, std::size_t size) const;
  double seconds_of(const Runner& run, std::size_t repeats) const;

  const Gpu& gpu_;
  // The first two are also the pageable source and destination.
  Pages noise_;
  Pages result_;
  Pages expected_;
  std::map<pitchwise::Memory, pitchwise::Buffer> sources_;
  std::map<pitchwise::Memory, pitchwise::Buffer> destinations_;
  // The driver's own events, so that no time includes Pitchwise's bookkeeping. Destroying the
  // context frees them.
  void* start_ = nullptr;
  void* end_ = nullptr;
  Function<void*, CUstream_st*> record_{"cuEventRecord"};
  Function<CUstream_st*> synchronize_{"cuStreamSynchronize"};
  Function<float*, void*, void*> elapsed_{"cuEventElapsedTime"};
};

}  // namespace bench::gpu
