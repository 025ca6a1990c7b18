// Memory for tables and staged sources. It is reused, and never freed: that would make the driver
// wait for the device.
#pragma once

#include <atomic>
#include <deque>
#include <vector>

#include "backends/gpu/driver.hpp"
#include "backends/gpu/memory_map.hpp"

namespace pitchwise::gpu {

/// Of one context. Any thread may use it.
class StagingPool {
 public:
  explicit StagingPool(ContextHandle context) : context_(context) {}

 private:
  friend class Lease;

  struct Chunk {
    Address start;
    std::size_t free_list;
  };

  /// The chunks of one lease.
  struct Loan {
    std::vector<Chunk> chunks;
    EventHandle used_until = nullptr;
    std::atomic<bool> dropped_by_graph = false;
    Loan* next = nullptr;
  };

  /// One stream's loans end in order, so only the first is worth a query.
  struct StreamLoans {
    StreamHandle stream;
    Loan* first;
    Loan* last;
  };

  Loan& open_loan();
  Address take(Loan& loan, MemorySpace space, std::size_t bytes);
  void end_after(Loan& loan, StreamHandle stream);
  void end_with(Loan& loan, GraphHandle graph);
  void end_now(Loan& loan);

  // These need the mutex.
  void collect();
  void recycle(Loan& loan);

  /// What the pool makes must outlive a green context that is current meanwhile.
  ContextHandle context_;
  DriverMutex mutex_;
  /// Free chunks: a list for each power of two, of device memory and then of pinned memory.
  std::array<std::vector<Address>, 128> free_lists_;
  std::deque<Loan> loans_;
  Loan* idle_ = nullptr;
  std::vector<StreamLoans> by_stream_;
  std::vector<Loan*> in_graphs_;
};

/// Blocks that nobody else gets until the work that uses them has finished. It is used and dropped
/// in the pool's context, unless it is for no stream.
class Lease {
 public:
  /// For work that its owner waits for before dropping this.
  explicit Lease(StagingPool& staging_pool) : pool_(staging_pool) {}
  /// For the work that is put on a stream before this is dropped. If that is captured into `graph`,
  /// the graph and its executables own the chunks.
  Lease(StagingPool& staging_pool, StreamHandle stream, GraphHandle graph)
      : pool_(staging_pool), stream_(stream), graph_(graph) {}
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  /// `space` is device or pinned. Throws Error.
  Address take(MemorySpace space, std::size_t bytes);

 private:
  StagingPool& pool_;
  std::optional<StreamHandle> stream_;
  GraphHandle graph_ = nullptr;
  StagingPool::Loan* loan_ = nullptr;
};

}  // namespace pitchwise::gpu
