// What is known of a watched kernel's accesses before its code is written.
#pragma once

#include <unordered_map>

#include "ptx/kernel_abi.hpp"

namespace pitchwise::ptx {

/// How far apart two threads of a launch are.
enum class Distance : std::uint8_t { same_thread, same_warp, same_block, other_block };

/// A variable in shared or local memory.
struct OwnVariable {
  std::string_view name;
  Space space;
  /// In the block's shared memory, or in the frame of `function`.
  std::size_t offset;
  /// None for dynamic shared memory.
  std::optional<std::size_t> size;
  const Function* function = nullptr;
};

/// Where a launch gets a pointer to global memory from.
struct PointerSource {
  bool is_parameter;
  /// An offset in the parameters, or else the address of a module's variable.
  std::uintptr_t value;

  auto operator<=>(const PointerSource&) const = default;
};

struct WatchPlan {
  [[nodiscard]] std::uint32_t number_of(const Instruction& instruction) const {
    return numbers.at(&instruction);
  }

  bool finds_races = false;
  std::vector<MemoryAccess> accesses;
  std::unordered_map<const Instruction*, std::uint32_t> numbers;
  std::uint32_t columns = first_access_column;
  std::vector<OwnVariable> variables;
  bool has_local_variables = false;

  /// The furthest that anything but a barrier for the whole block can order two threads.
  Distance reach = Distance::same_thread;
  /// Whether threads may order each other through memory, by fences or releases.
  bool has_flags = false;
  /// Whether races are sought, and it has a cp.async.
  bool has_async_copies = false;
  /// Whether it tests what it has read by a volatile or atomic access.
  bool reads_flags = false;
  /// For resumable threads, by barrier: the accesses that come after it, and from which it cannot
  /// be reached.
  std::unordered_map<const Instruction*, std::vector<bool>> after_barrier;
  /// For each instruction that may write global memory: the sources, of which one gives its
  /// pointer. The list is empty if that is not known.
  std::vector<std::vector<PointerSource>> written_through;
};

}  // namespace pitchwise::ptx
