// A kernel as machine code.
#pragma once

#include <memory>

#include "ptx/compile/jit.hpp"
#include "ptx/compile/logging.hpp"

namespace pitchwise::ptx {

struct Variant {
  Mode mode;
  /// Loops are faster for knowing their block.
  std::optional<base::Extent3> block = {};
  bool watched = false;

  bool operator==(const Variant&) const = default;
};

/// What thread loops run from one state on.
struct Stretch {
  /// For when all threads are in that state.
  LoopCode together = nullptr;
  /// For when they have parted, and it is the earliest cut. Each thread that stands there goes on
  /// to a later one, and so finishes the loop that this one begins.
  LoopCode apart = nullptr;
  /// If it is watched, the accesses that the first of these logs.
  std::optional<LoggedAccesses> logged;
};

struct CompiledKernel {
  /// Throws Failure. `kernel` indexes the module's kernels, and `addresses` are its variables'.
  CompiledKernel(const Module& of_module, std::size_t kernel,
                 std::span<const std::uintptr_t> addresses, const Variant& wanted);

  const Module& module;
  const base::KernelInfo& info;
  /// Resumable threads if loops were wanted but cannot run it; those serve any block.
  Variant variant;
  std::vector<Site> sites;
  std::size_t dynamic_shared_offset = 0;
  std::size_t stack_bytes = 0;
  bool may_recurse = false;

  ThreadCode thread = nullptr;
  /// By the state that each goes on from.
  std::vector<Stretch> stretches;
  std::size_t cuts = 0;
  std::size_t saves_bytes = 0;
  std::size_t uniform_words = 0;

  /// Only if it is watched.
  std::vector<MemoryAccess> accesses;

 private:
  /// Sites and accesses may point into it.
  std::shared_ptr<const Function> inlined_;
  std::unique_ptr<MachineCode> code_;
};

}  // namespace pitchwise::ptx
