#include "ptx/run/launch.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <thread>

#include "ptx/run/block.hpp"
#include "ptx/watch/recording.hpp"

namespace pitchwise::ptx {
namespace {

BlockInfo info_for(const CompiledKernel& kernel, const Launch& launch, std::size_t processors) {
  static constinit std::atomic<std::uint64_t> launches;
  BlockInfo info{};
  info.block = launch.shape.block;
  info.grid = launch.shape.grid;
  info.heap = launch.heap;
  info.dynamic_shared_bytes = static_cast<std::uint32_t>(launch.shape.dynamic_shared_bytes);
  info.shared_bytes = info.dynamic_shared_bytes > 0
                          ? kernel.dynamic_shared_offset + info.dynamic_shared_bytes
                          : kernel.info.shared_bytes;
  info.processors = static_cast<std::uint32_t>(processors);
  info.launch = launches.fetch_add(1, std::memory_order_relaxed) + 1;
  return info;
}

// What the runners of a launch share.
struct Grid {
  const CompiledKernel& kernel;
  const Launch& launch;
  const Host& host;
  BlockInfo info;
  std::uint64_t blocks;
  /// Blocks that a runner takes at once.
  std::uint64_t share;
  /// Null unless the launch is watched.
  Recording* recording;

  std::atomic<std::uint64_t> next = 0;
  /// How many Block objects the runners have made beyond one each. It limits the parked blocks.
  std::atomic<std::size_t> extra_blocks = 0;
  /// Whoever sets this fills in one of the two below.
  std::atomic<bool> failed = false;
  std::optional<BlockFault> fault = {};
  std::exception_ptr error = {};
};

// One host thread's part in a launch.
class Runner {
 public:
  Runner(Grid& grid, std::size_t number) : grid_(grid), info_(grid.info) {
    info_.processor = static_cast<std::uint32_t>(number);
  }

  void run() {
    if (!take_block()) return;
    if (grid_.kernel.stack_may_grow) info_.host_stack_limit = host_stack_limit();
    if (grid_.recording != nullptr)
      info_.recorder = &grid_.recording->start_recorder(info_.processor);
    add_block();
    FaultScope scope;
    if (run_catching_faults(scope, [&] { run_blocks(); })) return;
    current_->drain_log();
    if (grid_.failed.exchange(true)) return;
    current_->locate(scope.fault);
    grid_.fault = BlockFault{std::move(scope.fault), current_->index()};
  }

 private:
  bool take_block() {
    const base::Extent3& extent = info_.grid;
    if (left_in_share_ > 0) {
      --left_in_share_;
      for (std::size_t axis = 0; axis < 3 && ++index_[axis] == extent[axis]; ++axis)
        index_[axis] = 0;
      return true;
    }
    if (grid_.next.load(std::memory_order_relaxed) >= grid_.blocks) return false;
    const std::uint64_t first = grid_.next.fetch_add(grid_.share, std::memory_order_relaxed);
    if (first >= grid_.blocks) return false;
    left_in_share_ = std::min(grid_.share, grid_.blocks - first) - 1;
    index_ = coordinates_of(first, extent);
    return true;
  }

  void add_block() {
    blocks_.push_back(std::make_unique<Block>(grid_.kernel, info_, grid_.launch.parameters));
  }

  bool has_free_block() {
    if (parked_ < blocks_.size()) return true;
    if (grid_.next >= grid_.blocks || grid_.extra_blocks++ >= base::max_resident_blocks)
      return false;
    add_block();
    return true;
  }

  // The first `parked_` blocks are parked, oldest first; the others are free.
  void start_block() {
    current_ = blocks_[parked_].get();
    current_->start(index_);
    if (!current_->advance()) ++parked_;
  }

  bool any_parked_block_ends() {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < parked_; ++i) {
      current_ = blocks_[i].get();
      if (!current_->advance()) std::swap(blocks_[kept++], blocks_[i]);
    }
    return std::exchange(parked_, kept) != kept;
  }

  // A loop may both poll and compute, as one that can be cancelled does. It is idle only if its
  // frames repeat. Only a checker needs that distinction, so only watched launches are hashed.
  void count_idle_round() {
    if (grid_.host.watch != nullptr) blocks_.front()->tell_whereabouts();
    std::size_t state = 0;
    for (std::size_t i = 0; i < parked_ && grid_.host.watch != nullptr; ++i)
      state += blocks_[i]->fingerprint();
    if (std::ranges::find(recent_states_, state) != recent_states_.end()) {
      ++*grid_.host.idle_rounds;
      return;
    }
    std::ranges::rotate(recent_states_, recent_states_.end() - 1);
    recent_states_.front() = state;
    *grid_.host.idle_rounds = 0;
  }

  void run_blocks() {
    using Clock = std::chrono::steady_clock;
    // Most blocks that poll are not waiting for a later one, and end by themselves.
    constexpr std::chrono::milliseconds patience{1};
    constexpr auto not_stalled = Clock::time_point::max();
    Clock::time_point stalled_since = not_stalled;
    start_block();
    while (!grid_.failed.load(std::memory_order_relaxed)) {
      if (parked_ == 0) {
        if (!take_block()) return;
        start_block();
        continue;
      }
      if (grid_.host.abandon != nullptr && *grid_.host.abandon) return;
      if (any_parked_block_ends()) {
        if (grid_.host.idle_rounds != nullptr) *grid_.host.idle_rounds = 0;
        stalled_since = not_stalled;
        continue;
      }
      std::this_thread::yield();  // whatever they wait for may need this core
      const Clock::time_point now = Clock::now();
      stalled_since = std::min(stalled_since, now);
      if (now - stalled_since < patience) continue;
      stalled_since = not_stalled;
      if (grid_.host.idle_rounds != nullptr) count_idle_round();
      // Starting as many blocks as are parked doubles their number, which bounds the share of time
      // that is wasted on polling.
      for (std::size_t more = parked_; more > 0 && has_free_block() && take_block(); --more) {
        start_block();
      }
    }
  }

  Grid& grid_;
  BlockInfo info_;
  base::Extent3 index_{};
  std::uint64_t left_in_share_ = 0;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::size_t parked_ = 0;
  /// The latest fingerprints. There are several, since an unrolled loop polls in several places.
  std::array<std::size_t, 16> recent_states_{};
  Block* volatile current_ = nullptr;
};

}  // namespace

std::optional<BlockFault> run_grid(const CompiledKernel& kernel, const Launch& launch,
                                   const Host& host) {
  const std::uint64_t blocks = base::volume(launch.shape.grid);
  // The race detector must see a flag's reads and writes in their true order.
  const bool is_serial = kernel.watch.reach == Distance::other_block;
  const std::size_t runners = is_serial ? 1 : std::min<std::uint64_t>(host.threads, blocks);
  // Neighbouring blocks touch neighbouring memory, so a runner takes several at once. If blocks may
  // wait for each other it takes one, since a block that is taken but not started could be the one
  // awaited.
  const bool may_wait = std::ranges::count(kernel.sites, Request::yield, &Site::request) > 0;
  const std::uint64_t share = may_wait ? 1 : std::max<std::uint64_t>(blocks / (runners * 32), 1);
  const BlockInfo info = info_for(kernel, launch, host.threads);
  std::optional<Recording> recording;
  if (host.watch != nullptr)
    recording.emplace(kernel, launch.parameters, *host.watch, info, runners);
  Grid grid{kernel, launch, host, info, blocks, share, recording ? &*recording : nullptr};
  catch_memory_faults();
  host.run_tasks(runners, runners, [&](std::size_t number) {
    try {
      Runner(grid, number).run();
    } catch (...) {
      if (!grid.failed.exchange(true)) grid.error = std::current_exception();
    }
  });
  if (recording) recording->finish();
  if (grid.error) std::rethrow_exception(grid.error);
  return std::move(grid.fault);
}

std::optional<Fault> probe(const CompiledKernel& kernel, const Launch& launch,
                           const base::Extent3& index) {
  BlockInfo info = info_for(kernel, launch, 1);
  info.host_stack_limit = host_stack_limit();
  const auto block = std::make_unique<Block>(kernel, info, launch.parameters);
  FaultScope scope;
  scope.probed = &block->workspace();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  const bool survived = run_catching_faults(scope, [&] {
    block->start(index);
    while (!block->advance() && std::chrono::steady_clock::now() < deadline) {
    }
  });
  if (survived) return std::nullopt;
  block->locate(scope.fault);
  return std::move(scope.fault);
}

}  // namespace pitchwise::ptx
