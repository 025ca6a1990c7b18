// A kernel as machine code.
#pragma once

#include <memory>

#include "ptx/compile/jit.hpp"
#include "ptx/compile/logging.hpp"

namespace pitchwise::ptx {

/// Whether a kernel records its accesses, and whether it also seeks races between its threads.
enum class Watching : std::uint8_t { nothing, accesses, races };

struct Variant {
  Mode mode;
  /// The block size that thread loops are specialised for, which makes them faster.
  std::optional<base::Extent3> block = {};
  Watching watching = Watching::nothing;

  bool operator==(const Variant&) const = default;
};

/// The code from one state to the next suspension or fission point, as loops over the block's
/// threads.
struct ParallelRegion {
  /// For when all threads are in that state.
  LoopCode converged = nullptr;
  /// For when threads have diverged, and this is the earliest fission point at which any has
  /// stopped. Each thread that is there runs on to a later point, and so finishes the loop that
  /// starts here.
  LoopCode diverged = nullptr;
  /// In Mode::warps, in place of those two.
  WarpCode warp = nullptr;
  /// In a watched kernel, the accesses that `converged` logs.
  std::optional<LoggedAccesses> logged;
};

struct CompiledKernel {
  /// Throws Failure. `kernel` indexes the module's kernels, and `addresses` are its variables'.
  CompiledKernel(const Module& of_module, std::size_t kernel,
                 std::span<const std::uintptr_t> addresses, const Variant& wanted);

  const Module& module;
  const base::KernelInfo& info;
  /// What was compiled. If thread loops cannot run the kernel, it is warps, or else resumable
  /// threads, which serve any block size.
  Variant variant;
  std::vector<Site> sites;
  std::size_t dynamic_shared_offset = 0;
  std::size_t stack_bytes = 0;
  bool stack_may_grow = false;

  ThreadCode thread = nullptr;
  /// In Mode::warps, in place of that.
  WarpCode lane = nullptr;
  /// Indexed by the state that each region starts from.
  std::vector<ParallelRegion> regions;
  std::size_t fission_points = 0;
  std::size_t spill_bytes = 0;
  std::size_t uniform_words = 0;

  /// Empty unless the variant is watched.
  WatchPlan watch;

 private:
  /// Sites and accesses may point into it.
  std::shared_ptr<const Function> inlined_;
  std::unique_ptr<MachineCode> code_;
};

}  // namespace pitchwise::ptx
