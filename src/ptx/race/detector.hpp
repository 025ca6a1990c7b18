// Finds races between the threads of one launch, by happens-before. Each access is compared with
// the history of its element, as in FastTrack.
#pragma once

#include "ptx/race/async_copies.hpp"
#include "ptx/race/history_keeper.hpp"
#include "ptx/race/shortcuts.hpp"
#include "ptx/watch/pages.hpp"

namespace pitchwise::ptx {

/// The detector's state for one Block, which serves one block after another.
class BlockRaces {
 public:
  BlockRaces(const EpochLayout& layout, const BlockInfo& info, ReleaseSequences& releases)
      : order(layout, static_cast<std::uint32_t>(base::volume(info.block)), releases),
        shared(base::ceil_div(info.shared_bytes, Chunk::bytes)) {}

  BlockOrder order;
  /// It is never cleared, since a later block's epochs are larger.
  std::vector<Chunk> shared;

  AsyncCopies& copies() {
    copies_.enter(order.started());
    return copies_;
  }

 private:
  AsyncCopies copies_;
};

/// One instruction's accesses by neighbouring threads.
struct ThreadRun {
  std::uint32_t access;
  std::uint32_t first_thread;
  /// For each thread; `no_address` if it has made none. In shared memory, offsets within it.
  std::span<const std::uint64_t> addresses;
  /// For a plain write, a hash of each thread's value.
  const std::uint32_t* values;
};

/// One for each host thread of a launch. Accesses come in an order that each thread keeps, and
/// that all synchronisation does.
class RaceDetector {
 public:
  /// `every_pair` is as for a HistoryKeeper.
  RaceDetector(const WatchPlan& plan, std::uint64_t blocks, bool every_pair, GlobalShadow& global,
               Sightings& sightings);

  BlockRaces& add_block(const BlockInfo& info);
  void check_shared(const BlockInfo& block, const ThreadRun& run) {
    if (plan_.has_async_copies) check_beside_copies(*block.races, run);
    check<true>(block, run);
  }
  void check_global(const BlockInfo& block, const ThreadRun& run) { check<false>(block, run); }

  /// A copy writes when it is issued, and once more when its thread has waited for it. So other
  /// threads need a barrier after that wait.
  void note_async(const BlockInfo& block, AsyncEvent event, std::uint64_t operand,
                  std::uint32_t thread);

  /// Whether a block has synchronised more often than its epochs can count, and was checked no
  /// further.
  [[nodiscard]] bool ran_out_of_time() const { return ran_out_of_time_; }

 private:
  template <bool IsShared>
  void check(const BlockInfo& block, const ThreadRun& run);
  template <bool IsShared>
  [[nodiscard]] Shortcuts<IsShared> shortcuts_for(const BlockOrder& order,
                                                  std::uint32_t access) const;
  template <bool IsShared, bool Writes>
  void check_elements(BlockRaces& block, const ThreadRun& run);
  void check_beside_copies(BlockRaces& block, const ThreadRun& run);
  std::size_t add_runs(Chunk& chunk, Epoch first, const ThreadRun& run, std::size_t index);
  template <bool IsShared>
  Chunk& chunk_at(BlockRaces& block, std::uint64_t address);
  template <bool IsShared>
  void check_closely(BlockRaces& block, const ThreadRun& run, std::size_t index);

  const WatchPlan& plan_;
  EpochLayout layout_;
  GlobalShadow& global_;
  bool every_pair_;
  bool ran_out_of_time_ = false;

  RecentPages<GlobalShadow::Table> recent_tables_;
  CellStore store_;
  HistoryKeeper histories_;
  ReleaseSequences releases_;
  std::deque<BlockRaces> blocks_;
};

}  // namespace pitchwise::ptx
