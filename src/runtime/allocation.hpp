#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "plan/region.hpp"
#include "runtime/call_scope.hpp"

namespace pitchwise::base {
class KernelHeap;
class SharedFile;
}  // namespace pitchwise::base

namespace pitchwise::check {
class AllocationShadow;
class Checker;
}  // namespace pitchwise::check

namespace pitchwise::runtime {

struct Context;
class Device;
class Mappings;
class Pool;

/// Memory from a back end. It goes back when the last owner lets go, on whichever thread.
using Backing = std::shared_ptr<std::byte>;

enum class Kind : std::uint8_t { device, array, managed, pinned, registered };

/// Whether it counts against a device's memory.
constexpr bool is_budgeted(Kind kind) { return kind == Kind::device || kind == Kind::array; }

/// What the checker keeps with an object of the runtime. A process may have one checker after
/// another, and each uses only what it has put there itself.
template <class State>
struct CheckerSlot {
  const check::Checker* owner = nullptr;
  std::shared_ptr<State> state = {};
};

/// Of an allocation that a graph's node makes at each launch, always at the same address.
struct InGraph {
  enum class FreedBy : std::uint8_t { no_node, own_graph, other_graph };

  bool is_live = false;
  /// Whether a graph can still make it. For so long it stays listed, live or not.
  bool has_node = true;
  FreedBy freed_by = FreedBy::no_node;
};

/// Addresses that a device's driver has reserved, and mapped in parts.
class ForeignReservation {
 public:
  virtual ~ForeignReservation() = default;

  /// As Mappings::obstacle_to(). The answer holds only for the call that has looked the range up.
  [[nodiscard]] virtual std::string obstacle_to(const plan::RegionRef& region, plan::Side side) = 0;
};

/// A range of memory that the runtime knows.
struct Allocation {
  Kind kind = Kind::device;
  std::size_t size = 0;
  Device* device = nullptr;
  /// Whose end frees this. Null for the native API's buffers and for pools.
  const Context* context = nullptr;
  /// As the caller gave them, for queries.
  unsigned flags = 0;
  std::string label = {};
  /// In bytes, if it was allocated by rows.
  struct Rows {
    std::size_t width = 0;
    std::size_t pitch = 0;
  } rows = {};

  plan::Address start = 0;
  std::uint64_t id = 0;
  /// Only the API that has made it can free it.
  Api api = Api::native;
  Backing backing = {};  ///< null if registered
  std::size_t backing_size = 0;
  std::shared_ptr<Pool> pool = {};
  bool sync_memops = false;
  /// A variable, which only the end of its module frees.
  bool of_module = false;
  /// What messages call it, if not by its kind.
  const char* noun = nullptr;
  std::shared_ptr<InGraph> in_graph = {};
  /// Another process has allocated it.
  bool is_imported = false;
  /// The file that holds its bytes, once other processes can map them.
  std::shared_ptr<const base::SharedFile> file = {};
  /// For a mapping: the physical memory that appears here.
  std::shared_ptr<const Allocation> physical = {};

  // Back ends read only these four.
  /// Set when a registered range is handed back. Work that is still queued must not touch it.
  std::shared_ptr<std::atomic<bool>> revoked = {};
  /// For a reserved range of addresses, which has no memory but these.
  std::shared_ptr<Mappings> mappings = {};
  std::shared_ptr<ForeignReservation> reservation = {};
  /// For the arena of kernels' malloc().
  std::shared_ptr<base::KernelHeap> heap = {};
  mutable CheckerSlot<check::AllocationShadow> shadow = {};

  [[nodiscard]] plan::Address end() const { return start + size; }
  /// Whether parts of it may have no memory.
  [[nodiscard]] bool is_sparse() const { return mappings || reservation; }
  /// By the vendors' rules. Flags 1 to 3 make HIP's fine-grained, signal and uncached memory.
  [[nodiscard]] bool host_may_touch() const {
    return !is_budgeted(kind) || (kind == Kind::device && flags >= 1 && flags <= 3);
  }
  [[nodiscard]] bool on_host() const { return kind == Kind::pinned || kind == Kind::registered; }
};

/// Keeps an allocation's memory for queued work, even if it is freed. Null for pageable memory.
using AllocationRef = std::shared_ptr<const Allocation>;

/// A drop-in knows the bounds of the native API's memory. In all else, such as when the host waits,
/// it takes that for pageable memory, as a real driver would.
inline bool is_pageable_to_vendor(const AllocationRef& allocation) {
  return !allocation || allocation->api != Api::vendor;
}

inline bool is_revoked(const AllocationRef& allocation) {
  return allocation && allocation->revoked && *allocation->revoked;
}

}  // namespace pitchwise::runtime
