// Stream-ordered allocation. A freed block serves its own stream again at once, and others when
// the free has been reached.
#pragma once

#include <map>
#include <set>

#include "runtime/device.hpp"
#include "runtime/handles.hpp"

namespace pitchwise::runtime {

class Stream;

class Pool : public std::enable_shared_from_this<Pool> {
 public:
  /// Made and destroyed under the runtime's lock.
  Pool(Device& owner, Api made_by, Kind of = Kind::device) : device(owner), api(made_by), kind(of) {
    device.pools_.push_back(this);
  }
  ~Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  /// Throws Error if neither the pool nor the device has room.
  std::shared_ptr<Allocation> allocate(std::size_t size, Stream& stream, std::string label = {});
  /// Takes the block of a freed allocation, which is out of use from `point` on.
  void recycle(const Allocation& allocation, SyncPoint point);
  /// Gives up such a block, when nothing tells how long it will be in use.
  void forget(const Allocation& allocation);
  /// Gives unused blocks back to the device until at most `bytes` are reserved.
  void trim_to(std::size_t bytes);

  Device& device;
  Api api;
  /// Device, pinned or managed memory.
  Kind kind;
  /// The vendors' type of location and its number, for queries.
  std::pair<unsigned, int> location{1, device.ordinal()};
  Handle handle = 0;
  std::size_t release_threshold = 0;
  std::size_t max_size = 0;  ///< 0 for no limit
  Gauge used;
  Gauge reserved;
  /// The vendors' three switches. The second allows reuse by other streams; the others would allow
  /// kinds of reuse that this pool does not make.
  std::array<bool, 3> reuse{true, true, true};
  /// Other devices that were granted access, for queries. Copies need no grant.
  std::set<int> peers;

 private:
  struct Spare {
    Backing backing;
    SyncPoint from;
  };

  void reserve(Allocation& allocation, const SyncPoint& now);

  std::multimap<std::size_t, Spare> spares_;
};

/// Frees device memory in stream order. A pool's block goes back to its pool.
void free_in_order(const std::shared_ptr<Allocation>& allocation, Stream& stream);
/// The same at a point, with no checks.
void free_at(const std::shared_ptr<Allocation>& allocation, const SyncPoint& point);

}  // namespace pitchwise::runtime
