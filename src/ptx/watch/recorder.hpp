// Checking and recording the accesses that one host thread makes for a watched launch.
#pragma once

#include <exception>
#include <map>

#include "ptx/race/detector.hpp"
#include "ptx/watch/bit_set.hpp"
#include "ptx/watch/launch_state.hpp"

namespace pitchwise::ptx {

/// What one instruction has done.
struct AccessSummary {
  /// Addresses divided by the size of the access, so that most take one bit.
  BitSet elements;
  /// The bytes of accesses that are misaligned, or not all in one base::ShadowRange.
  BitSet bytes;
  /// The first of each kind, without its site.
  std::map<base::Violation::Kind, base::Violation> violations;
};

class Recorder {
 public:
  explicit Recorder(WatchedLaunch& launch);

  // Compiled code cannot be unwound, so these keep what is thrown for take_summaries().
  void record(const BlockInfo& block, std::uint32_t access, std::uintptr_t address,
              std::uint32_t thread, std::uint32_t value) noexcept;
  void record_suspect(const BlockInfo& block, std::uint32_t column, std::uint64_t cell,
                      std::uint32_t thread) noexcept;
  void record_fence(const BlockInfo& block, Scope scope, std::uint32_t thread) noexcept;
  void record_async(const BlockInfo& block, AsyncEvent event, std::uint64_t operand,
                    std::uint32_t thread) noexcept;
  /// Records what is in these columns of the block's log, and empties them.
  void drain(const BlockInfo& block, const LoggedAccesses& logged) noexcept;

  /// By access; null for those that were not made.
  std::vector<std::unique_ptr<AccessSummary>> take_summaries();

  [[nodiscard]] base::Watch& watch() const { return launch_.watch; }

  Sightings sightings;
  /// Null unless races are sought.
  std::unique_ptr<RaceDetector> detector;

 private:
  /// A range of addresses that are treated alike: a base::ShadowRange, or the block's own memory.
  struct Zone {
    enum class Kind : std::uint8_t { written, unwritten, forbidden, shared, local, parameters };

    Kind kind = Kind::forbidden;
    std::uintptr_t low = 0;
    std::uintptr_t size = 0;
    const base::ByteMap* exceptions = nullptr;
    /// Whether the race detector must hear of accesses to it.
    bool may_race = false;
    /// As base::ShadowRange::shift.
    std::uintptr_t shift = 0;

    [[nodiscard]] bool holds(std::uintptr_t address, std::size_t bytes = 1) const {
      return address - low < size && bytes <= size - (address - low);
    }
  };
  /// An instruction, and the zone that it used last.
  struct Cursor {
    MemoryAccess access;
    std::uint32_t number;
    unsigned log_bytes;
    Zone zone = {};
    std::unique_ptr<AccessSummary> summary = {};
  };
  /// Accesses to consecutive elements by consecutive threads.
  struct Run {
    std::uintptr_t address;
    std::uint32_t thread;
    std::uint32_t count;
    /// If `count` is 1, several threads may have used that element.
    std::uint32_t threads = count;
  };

  void enter(const BlockInfo& block);
  void drain_column(Cursor& cursor, std::span<const std::uint64_t> cells);
  void add(Cursor& cursor, Run run);
  void add_anywhere(Cursor& cursor, Run run);
  void add_in_zone(Cursor& cursor, Run run);
  void add_by_bytes(Cursor& cursor, Run one);
  bool any_written(const Zone& zone, std::uintptr_t address, std::size_t bytes);
  void check_races(const Cursor& cursor, Run run);
  void check_global(const Zone& zone, ThreadRun run);

  void use_own_memory(const Cursor& cursor, Run run);
  void note_suspect(std::uint32_t column, std::uint64_t cell, std::uint32_t thread);
  void note_defect(base::Defect::Kind kind, const MemoryAccess& access, std::uint32_t thread,
                   Space space, std::int64_t offset);
  void note_violation(Cursor& cursor, base::Violation::Kind kind, Run one);
  Zone zone_at(std::uintptr_t address);
  const base::ShadowRange& range_at(std::uintptr_t address);

  WatchedLaunch& launch_;
  const CompiledKernel& kernel_;
  WrittenBytes::View written_;
  const BlockInfo* block_ = nullptr;
  /// What is being recorded: one access, or a column of the log. It has no addresses once the
  /// detector has had them all.
  ThreadRun current_{};
  std::vector<std::uint64_t> shifted_;
  std::vector<Cursor> cursors_;
  /// By their upper ends.
  std::multimap<std::uintptr_t, base::ShadowRange> ranges_;
  std::exception_ptr error_;
};

}  // namespace pitchwise::ptx
