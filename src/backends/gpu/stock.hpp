// Memory for tables and staged sources. It is reused, and never freed: that would make the driver
// wait for the device.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

#include "backends/gpu/driver.hpp"
#include "backends/gpu/places.hpp"

namespace pitchwise::gpu {

/// Of one context. Any thread may use it.
class Stock {
 private:
  friend class Lease;

  struct Block {
    Address start;
    std::size_t shelf;
  };

  /// The blocks of one lease.
  struct Loan {
    std::vector<Block> blocks;
    EventHandle used_until = nullptr;
    std::atomic<bool> dropped_by_graph = false;
    Loan* next = nullptr;
  };

  /// One stream's loans end in order, so only the first is worth a query.
  struct Line {
    StreamHandle stream;
    Loan* first;
    Loan* last;
  };

  Loan& open_loan();
  Address take(Loan& loan, Place place, std::size_t bytes);
  void end_after(Loan& loan, StreamHandle stream);
  void end_with(Loan& loan, GraphHandle graph);
  void end_now(Loan& loan);

  // These need the mutex.
  void collect();
  void shelve(Loan& loan);

  std::mutex mutex_;
  /// Free blocks: a shelf for each power of two, of device memory and then of pinned memory.
  std::array<std::vector<Address>, 128> shelves_;
  std::deque<Loan> loans_;
  Loan* idle_ = nullptr;
  std::vector<Line> lines_;
  std::vector<Loan*> in_graphs_;
};

/// Blocks that nobody else gets until the work that uses them has finished. It is used and dropped
/// in the stock's context, unless it is for no stream.
class Lease {
 public:
  /// For work that its owner waits for before dropping this.
  explicit Lease(Stock& stock) : stock_(stock) {}
  /// For the work that is put on a stream before this is dropped. If that is captured into `graph`,
  /// the graph and its executables own the blocks.
  Lease(Stock& stock, StreamHandle stream, GraphHandle graph)
      : stock_(stock), stream_(stream), graph_(graph) {}
  ~Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  /// `place` is device or pinned. Throws Error.
  Address take(Place place, std::size_t bytes);

 private:
  Stock& stock_;
  std::optional<StreamHandle> stream_;
  GraphHandle graph_ = nullptr;
  Stock::Loan* loan_ = nullptr;
};

}  // namespace pitchwise::gpu
