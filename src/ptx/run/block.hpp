// Running one block after another of a launch, on one host thread at a time.
#pragma once

#include <chrono>

#include "ptx/compile/kernel.hpp"
#include "ptx/run/faults.hpp"
#include "ptx/run/warp.hpp"
#include "ptx/run/workspace.hpp"

namespace pitchwise::ptx {

/// Call its members within run_catching_faults(). On a fault they leave by a long jump.
class Block {
 public:
  /// `launch` has all that does not depend on the block.
  Block(const CompiledKernel& kernel, const BlockInfo& launch, const std::byte* parameters);

  void start(const base::Extent3& index);
  /// Runs the block. True if it has ended; false if it has paused, since its threads keep yielding.
  bool advance() { return kernel_.variant.mode == Mode::loops ? run_loops() : advance_threads(); }

  [[nodiscard]] const base::Extent3& index() const { return info_.index; }
  [[nodiscard]] const Workspace& workspace() const { return *workspace_; }
  /// A hash of its threads' frames, which stays the same while they only poll.
  [[nodiscard]] std::size_t fingerprint() const;
  /// Adds the thread and the site of a memory fault, unless the block runs in loops.
  void locate(Fault& fault) const;
  /// Hands the recorder what the latest loop has logged. From outside, that is needed only after a
  /// fault.
  void drain_log() const;
  /// Tells the watch where the threads stand, if it is time to. `looping` is the site and the
  /// number of a thread that is running.
  void tell_whereabouts(std::optional<std::pair<std::uint32_t, std::uint32_t>> looping = {});

 private:
  static constexpr std::size_t max_warps = base::max_block_threads / base::warp_size;

  /// A live lane is in just one of the other sets, or has arrived at a barrier.
  struct Warp {
    Lanes live;
    Lanes ready;
    Lanes yielded;
    Lanes at_warp_operation;
    Lanes at_barrier;
    /// How long an operation with no mask has waited for lanes that yield.
    std::uint32_t rounds_held;
    /// The state of all its 32 lanes, or diverged_state if they differ or that is not known.
    std::uint32_t state;
  };
  struct Barrier {
    /// A count of the warps that have arrived, and a bit for each warp that waits.
    std::uint32_t arrivals;
    std::uint32_t waiting;
    /// The count of threads that the barrier expects, or 0 for the whole block.
    std::uint32_t threads;
    /// For a watched launch: a thread that waits there.
    std::uint32_t first_thread;
  };

  [[nodiscard]] Lanes lanes_of(std::uint32_t warp) const;
  [[nodiscard]] const Site& site_of(std::uint32_t thread) const {
    return kernel_.sites[states_[thread]];
  }
  [[noreturn]] void stop(Cause cause, std::uint32_t thread) const;

  bool run_loops();
  [[nodiscard]] std::pair<std::uint32_t, bool> next_state(std::uint32_t state) const;
  void answer_all(std::uint32_t state);

  bool advance_threads();
  void run_warp(std::uint32_t index);
  void run_ready_lanes(std::uint32_t index);
  void run_ready_warp(std::uint32_t index);
  void note_suspension(Warp& warp, Lanes lanes, std::uint32_t state) const;
  void release_warp_operations(std::uint32_t index);
  [[nodiscard]] std::uint32_t barrier_of(std::uint32_t thread) const;
  void arrive(std::uint32_t index);
  void release_if_full(std::uint32_t number);
  void reduce_at_barrier(Request request, std::uint32_t warps);
  [[noreturn]] void report_deadlock() const;

  // In block_watching.cpp. All but the first are only for watched launches.
  [[nodiscard]] bool is_watched() const { return info_.recorder != nullptr; }
  void start_watching();
  void watch_warp_operation(std::uint32_t index, Lanes lanes) const;
  void watch_exit(std::uint32_t thread);
  void watch_arrival(std::uint32_t number, std::uint32_t index);
  void note_skippers(std::uint32_t waiter) const;
  void watch_release(std::uint32_t number, std::uint32_t waiting) const;
  void note_divergence(base::Defect::Kind kind, std::uint32_t thread,
                       std::optional<std::uint32_t> other) const;
  [[nodiscard]] std::string where_threads_wait(std::optional<std::uint32_t> running) const;

  const CompiledKernel& kernel_;
  const std::byte* parameters_;
  std::uint32_t threads_;
  std::uint32_t warp_count_;
  Workspace::Lease workspace_;
  Exchange& exchange_;
  BlockInfo info_;
  std::byte* spills_;
  std::uint64_t* uniforms_;
  const ParallelRegion* volatile region_ = nullptr;

  std::array<Warp, max_warps> warps_;
  std::uint32_t live_warps_ = 0;
  std::array<Barrier, barrier_count> barriers_;
  /// By thread: where it has suspended, and its coordinates.
  std::array<std::uint32_t, base::max_block_threads> states_;
  std::array<std::array<std::uint16_t, 3>, base::max_block_threads> coordinates_;
  volatile std::uint32_t running_ = 0;

  std::vector<std::uint8_t> shared_marks_;
  /// The sites of the last accesses of threads that have exited, each with the first such thread.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> last_accesses_;
  /// When to tell the whereabouts next, and how long after that. It is set at the first chance.
  std::chrono::steady_clock::time_point next_telling_;
  std::chrono::milliseconds between_tellings_{10};
};

}  // namespace pitchwise::ptx
