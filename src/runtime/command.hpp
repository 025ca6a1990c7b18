// What a stream can be asked to do, as values. A command has been checked, and holds its memory.
#pragma once

#include <chrono>
#include <functional>
#include <variant>
#include <vector>

#include "base/kernel.hpp"
#include "plan/batch_plan.hpp"
#include "runtime/allocation.hpp"

namespace pitchwise::runtime {

class Module;
class Queue;

/// A queue's commands are numbered from 1, in the order of their submission.
using SequenceNumber = std::uint64_t;

/// A place in a queue, which is reached when all commands up to it have finished.
struct SyncPoint {
  std::shared_ptr<Queue> queue;  ///< null for a point that is always reached
  SequenceNumber seqno = 0;
  /// From Queue::hold_last(). Without it, observers may forget what the point follows as soon as
  /// the runtime's lock is let go.
  std::shared_ptr<const void> hold = {};
};

/// A folded region, in a third of the room of plan::Region. Pitched ones allocate nothing.
class CompactRegion {
 public:
  explicit CompactRegion(plan::RegionRef region)
      : src_(region.src), dst_(region.dst), width_(region.width), rank_(region.axes.size()) {
    if (rank_ > few_.size()) many_ = std::make_shared<plan::Axis[]>(rank_);
    std::ranges::copy(region.axes, many_ ? many_.get() : few_.data());
  }

  [[nodiscard]] plan::RegionRef ref() const {
    return {src_, dst_, width_, {many_ ? many_.get() : few_.data(), rank_}};
  }

 private:
  plan::Address src_;
  plan::Address dst_;
  std::size_t width_;
  std::size_t rank_;
  std::array<plan::Axis, 2> few_{};
  std::shared_ptr<plan::Axis[]> many_;
};

/// Makes all earlier writes visible, remote ones included.
struct Fence {};

/// What the caller asks of a GPU's copies and fills. The software device ignores it.
struct GpuOptions {
  enum class Engine : std::uint8_t { automatic, kernel, driver };

  Engine engine = Engine::automatic;
  std::uint16_t max_sms = 0;  ///< 0 for no limit of the caller's
  /// Leave the multiprocessors to other work, if the copy engine can make the copies.
  bool prefers_overlap = false;

  friend bool operator==(GpuOptions, GpuOptions) = default;
};

struct Copy {
  CompactRegion region;
  AllocationRef src;
  AllocationRef dst;
  GpuOptions gpu_options = {};
};

/// What a back end has worked out for a batch, and keeps for the batch's later runs.
class PreparedBatch {
 public:
  virtual ~PreparedBatch() = default;
};

/// Numbers of blocks, for both sides of a copy.
struct BlockTable {
  /// With neither kind of indices, the blocks come in turn.
  struct List {
    std::vector<std::int64_t> on_host;
    /// They are read in the stream's order, and nobody has checked them.
    plan::Address on_device;
    std::ptrdiff_t pitch;
    /// How many there are to choose from.
    std::size_t blocks;
  };

  List from;
  List to;
  std::size_t count;
  /// Whether an index of -1 leaves its position out.
  bool skips_missing;
};

struct BatchCopy {
  std::shared_ptr<const plan::BatchPlan> batch;
  plan::Shift shift;
  /// Whether the entries depend on each other, and so run one after another.
  bool in_order = false;
  std::vector<AllocationRef> allocations;
  /// Null unless the batch will run again. The slot is used under the runtime's lock.
  std::shared_ptr<std::shared_ptr<PreparedBatch>> prepared = {};
  GpuOptions gpu_options = {};
  /// If set, the batch is the copy from block 0 to block 0, and runs for each position of the
  /// table. Only for a back end that takes_blocks().
  std::shared_ptr<const BlockTable> blocks = {};
};

struct Fill {
  CompactRegion region;
  std::string element;  ///< bytes; a string keeps a few without allocating
  AllocationRef dst;
  GpuOptions gpu_options = {};
};

struct Launch {
  std::shared_ptr<const Module> module;
  std::size_t kernel;
  base::LaunchShape shape;
  std::vector<std::byte> parameters;
};

/// Does nothing, but holds freed memory to which earlier kernels may have pointers.
struct Retain {
  AllocationRef allocation;
};

struct HostCall {
  std::shared_ptr<const std::function<void()>> function;
  /// The function may not wait through the API that has queued it.
  Api api;
};

/// An aligned integer of 4 or 8 bytes.
struct Word {
  plan::Address address;
  std::size_t size;
  AllocationRef allocation;

  template <class T>
  [[nodiscard]] std::atomic_ref<T> as() const {
    return std::atomic_ref<T>(*reinterpret_cast<T*>(address));
  }
  [[nodiscard]] std::uint64_t load() const {
    return size == 4 ? as<std::uint32_t>().load() : as<std::uint64_t>().load();
  }
};

/// Holds up its queue until the word, ANDed with `mask`, meets a condition.
struct WaitValue {
  enum class Until : std::uint8_t {
    reached,      ///< word - value is not negative, as a signed number: counters may wrap
    at_least,     ///< word >= value
    equal,        ///< word == value
    common_bit,   ///< (word & value) != 0
    common_zero,  ///< some bit of the mask is clear in both
  };

  Word word;
  Until until;
  std::uint64_t value;
  std::uint64_t mask = ~std::uint64_t{0};
  /// If set, the wait also ends, as a failure, once this says that the writer is gone. Any thread
  /// may call it.
  std::shared_ptr<const std::function<bool()>> is_abandoned = {};

  /// Whether it is over if the word holds this.
  [[nodiscard]] bool accepts(std::uint64_t content) const {
    const std::uint64_t all = word.size == 4 ? UINT32_MAX : UINT64_MAX;
    const std::uint64_t masked = content & mask & all;
    const std::uint64_t wanted = value & all;
    switch (until) {
      case Until::reached:
        return ((masked - wanted) & all) <= all / 2;
      case Until::at_least:
        return masked >= wanted;
      case Until::equal:
        return masked == wanted;
      case Until::common_bit:
        return (masked & wanted) != 0;
      case Until::common_zero:
        return (~(masked | wanted) & mask & all) != 0;
    }
    return false;
  }
};

/// Changes a word atomically, after a fence.
struct WriteValue {
  enum class By : std::uint8_t { assigning, adding, anding, oring };

  Word word;
  By by;
  std::uint64_t value;

  [[nodiscard]] std::uint64_t applied_to(std::uint64_t content) const {
    const std::array results{value, content + value, content & value, content | value};
    return results[static_cast<std::size_t>(by)] & (word.size == 4 ? UINT32_MAX : UINT64_MAX);
  }
};

/// Holds up its queue until a point of another is reached.
struct Dependency {
  SyncPoint point;
  /// Whether a failure of that queue becomes this one's, since no host will ask for it.
  bool takes_failure = false;
};

/// Notes when it ran.
struct Timestamp {
  using Time = std::chrono::steady_clock::time_point;
  std::shared_ptr<Time> time;
};

using Command = std::variant<Fence, Copy, BatchCopy, Fill, Launch, Retain, HostCall, WaitValue,
                             WriteValue, Dependency, Timestamp>;
static_assert(sizeof(Launch) <= sizeof(Copy), "queued copies would take more room");

}  // namespace pitchwise::runtime
