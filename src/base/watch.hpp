// The interface between the checker and the code that runs kernels: what a launch does to memory.
#pragma once

#include <memory>

#include "base/byte_map.hpp"
#include "base/kernel.hpp"

namespace pitchwise::base {

/// How an instruction uses memory. A race needs a plain read or write on at least one side.
enum class Use : std::uint8_t {
  read,
  write,
  poll,    ///< a volatile, relaxed, acquire or .cv load
  signal,  ///< a volatile, relaxed or release store
  update,  ///< atom or red, other than a swap
  swap,    ///< atom.cas or atom.exch, of which locks are made
};

/// An instruction that uses memory.
struct AccessSite {
  Use use = Use::read;
  std::string opcode;  ///< as "st.global.f32"
  std::uint32_t ptx_line = 0;
  /// Empty and 0 without line information.
  std::string file;
  std::uint32_t line = 0;
  /// Whether the kernel may use it to wait for other work (acquire), or to signal to it (release).
  bool may_acquire = false;
  bool may_release = false;
  bool is_volatile = false;
  bool is_async = false;
};

/// `count` runs of `width` bytes, each `pitch` after the one before. They do not touch.
struct Rows {
  std::uintptr_t start;
  std::size_t width;
  std::size_t pitch;
  std::size_t count;
};

/// All permitted bytes of global memory that one instruction has used, and no others.
struct Footprint {
  AccessSite site;
  /// In ascending order, each wholly above the one before. Regular runs are gathered.
  std::vector<Rows> rows;
};

/// An access to global memory that is wrong whatever else runs. The kernel still makes the access.
struct Violation {
  enum class Kind : std::uint8_t {
    forbidden,  ///< some byte lies in a forbidden ShadowRange
    misaligned,
    unwritten,  ///< it reads only bytes that neither earlier work nor this launch has written
  };

  Kind kind;
  AccessSite site;
  Extent3 block;
  Extent3 thread;
  std::uintptr_t address;
  std::size_t size;
};

/// A thread of a launch, at an instruction. `site.use` has a meaning only for an access.
struct ThreadAt {
  AccessSite site;
  Extent3 block;
  Extent3 thread;
};

/// The bytes of one access.
struct Place {
  enum class Space : std::uint8_t { global, shared, local };

  Space space = Space::global;
  /// In global memory, the address. It may lie outside the variable.
  std::int64_t offset = 0;
  std::size_t bytes = 0;
  std::size_t element_bytes = 1;
  /// As the PTX has it. If empty, the next two are of all the block's shared or the thread's local
  /// memory.
  std::string variable = {};
  std::size_t variable_bytes = 0;
  bool is_dynamic = false;
};

/// What the threads of one launch do wrong among themselves, or in their shared and local memory.
struct Defect {
  enum class Kind : std::uint8_t {
    race,
    unawaited_copy,  ///< the second uses the destination of the first, a cp.async, before the wait
    narrow_scope,    ///< a race of atomics in two blocks, one of them atomic only within its block
    same_value,      ///< a race of two writes of one value
    lockstep,        ///< a race of volatile accesses within a warp
    volatile_data,   ///< a race that the memory model allows, since both accesses are volatile or
                     ///< atomic
    after_shuffle,   ///< a race within a warp, with only a shuffle or a vote in between
    overrun,
    misaligned,
    unwritten,
    perhaps_unwritten,   ///< as that, but the thread may throw away what it computes
    outside_mask,        ///< a lane is not in the mask that it gives to a warp operation
    partial_warp,        ///< an operation on matrices lacks some lanes
    skipped_barrier,     ///< the second thread has gone past it, to an access that comes after it
    different_barriers,  ///< threads meet at different instructions, and the barrier is aligned
    deadlock,            ///< it ends the launch
  };

  Kind kind;
  /// Of a race, the one after which a barrier is missing.
  ThreadAt first;
  std::optional<ThreadAt> second = {};
  Place place = {};
  std::uint32_t mask = 0;
  /// So a race may be for want of a fence.
  bool kernel_reads_flags = false;

  [[nodiscard]] static constexpr bool is_race(Kind kind) { return kind <= Kind::after_shuffle; }
  [[nodiscard]] static constexpr bool is_divergence(Kind kind) {
    return kind >= Kind::outside_mask;
  }
  [[nodiscard]] static constexpr bool is_warning(Kind kind) {
    return (is_race(kind) && kind >= Kind::same_value) || kind == Kind::perhaps_unwritten;
  }
};

/// A range of addresses that all have the same state in the checker's shadow memory.
struct ShadowRange {
  enum class Kind : std::uint8_t { written, unwritten, forbidden };

  Kind kind;
  std::uintptr_t low;
  std::uintptr_t high;
  /// In an unwritten range, the bytes that have been written nevertheless. May be null.
  std::shared_ptr<const ByteMap> exceptions = {};
  /// Memory may have several addresses. Adding this gives the one that stands for them all, which
  /// `exceptions` and the Place of a race go by.
  std::uintptr_t shift = 0;
};

/// Watches one launch. The kernel's shared memory, local memory and parameters do not count as
/// global memory, even through generic addresses.
class Watch {
 public:
  virtual ~Watch() = default;

  /// The range that holds an address of global memory. Any thread may ask. A call takes a lock and
  /// searches, so the caller should cache the answers until the launch ends.
  [[nodiscard]] virtual ShadowRange range_at(std::uintptr_t address) const = 0;

  /// The first address and the end of all that a pointer with this value may lead to. Any thread
  /// may ask.
  [[nodiscard]] virtual std::optional<std::pair<std::uintptr_t, std::uintptr_t>> allocation_at(
      std::uintptr_t address) const = 0;

  /// Says in words where the threads of a long launch stand, now and then. Any thread may call it.
  virtual void still_running(const std::string& whereabouts) = 0;

  /// Whether races between the launch's own threads are sought.
  bool finds_races = false;
  /// Whether every pair of instructions that race is, and not just one for each element.
  bool finds_every_pair = false;

  /// One for each instruction that has used global memory.
  std::vector<Footprint> footprints;
  /// At most one for each instruction and kind.
  std::vector<Violation> violations;
  /// At most one for each kind and pair of instructions.
  std::vector<Defect> defects;
  /// Why races may have been missed, as a clause about the kernel; mostly empty.
  std::string gap;
  /// Why the launch ended early; empty if it did not.
  std::string fault;
};

}  // namespace pitchwise::base
