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

/// An access that is wrong whatever else runs. The kernel still makes the access.
struct Violation {
  enum class Kind : std::uint8_t {
    forbidden,       ///< some byte lies in a forbidden ShadowRange
    outside_shared,  ///< it leaves the block's shared memory, static and dynamic
    misaligned,      ///< in global or shared memory
    unwritten,       ///< it reads only bytes that neither earlier work nor this launch has written
  };

  Kind kind;
  AccessSite site;
  Extent3 block;
  Extent3 thread;
  std::uintptr_t address;  ///< in shared memory, the offset
  std::size_t size;
  /// The size of the block's shared memory, if the access was to that.
  std::optional<std::size_t> shared_bytes;
};

/// A range of addresses that all have the same state in the checker's shadow memory.
struct ShadowRange {
  enum class Kind : std::uint8_t { written, unwritten, forbidden };

  Kind kind;
  std::uintptr_t low;
  std::uintptr_t high;
  /// In an unwritten range, the bytes that have been written nevertheless. May be null.
  std::shared_ptr<const ByteMap> exceptions = {};
};

/// Watches one launch. The kernel's shared memory, local memory and parameters do not count as
/// global memory, even through generic addresses.
class Watch {
 public:
  virtual ~Watch() = default;

  /// The range that holds an address of global memory. Any thread may ask. A call takes a lock and
  /// searches, so the caller should cache the answers until the launch ends.
  [[nodiscard]] virtual ShadowRange range_at(std::uintptr_t address) const = 0;

  /// One for each instruction that has used global memory.
  std::vector<Footprint> footprints;
  /// At most one for each instruction and kind.
  std::vector<Violation> violations;
  /// Why the launch ended early; empty if it did not.
  std::string fault;
};

}  // namespace pitchwise::base
