// What the runtime and whatever runs kernels must both know of a module and a launch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitchwise::base {

/// Along x, y and z.
using Extent3 = std::array<std::uint32_t, 3>;

constexpr std::uint64_t volume(const Extent3& extent) {
  return std::uint64_t{extent[0]} * extent[1] * extent[2];
}

/// The limits of compute capability 8.0.
inline constexpr std::uint32_t warp_size = 32;
inline constexpr std::uint32_t max_block_threads = 1024;
inline constexpr Extent3 max_block{1024, 1024, 64};
inline constexpr Extent3 max_grid{0x7fff'ffff, 65535, 65535};
/// For static shared memory, and for all of a block's unless its kernel has asked for more.
inline constexpr std::size_t default_shared_bytes = std::size_t{48} << 10;
inline constexpr std::size_t max_shared_bytes = std::size_t{163} << 10;
inline constexpr std::size_t max_parameter_bytes = 32764;
inline constexpr std::size_t max_local_bytes = std::size_t{512} << 10;
inline constexpr std::size_t max_constant_bytes = std::size_t{64} << 10;
inline constexpr std::size_t default_heap_bytes = std::size_t{8} << 20;
/// So many blocks of a launch can wait for each other.
inline constexpr std::size_t max_resident_blocks = 1024;

/// PTX texts are linked by joining them, each after this line. It is the software device's own.
inline constexpr std::string_view unit_directive = ".unit\n";

struct KernelInfo {
  struct Parameter {
    std::size_t offset;
    std::size_t size;
  };

  std::string name;
  std::vector<Parameter> parameters;
  std::size_t parameter_bytes = 0;
  /// Static ones, without the launch's.
  std::size_t shared_bytes = 0;
  std::size_t local_bytes = 0;
  std::uint32_t max_threads = max_block_threads;
  std::optional<Extent3> required_block;
  /// Whether it may call malloc() or free().
  bool uses_heap = false;
  /// Why it cannot be launched, or empty.
  std::string refusal;
};

/// A variable of a module, in global or constant memory.
struct VariableInfo {
  std::string name;
  std::size_t size = 0;  ///< never 0
  bool constant = false;
  bool managed = false;
};

/// Where a variable lies.
struct VariablePlace {
  std::uintptr_t address;
  /// Whether it has its value already, since another module or the host shares it.
  bool is_initialised = false;
};

struct ModuleInfo {
  std::vector<KernelInfo> kernels;
  std::vector<VariableInfo> variables;
  /// As 80 for sm_80.
  int target = 0;
  /// In place of the constant of this name. HIP sources ask for more.
  std::size_t default_shared_bytes = base::default_shared_bytes;
};

struct LaunchShape {
  Extent3 grid;
  Extent3 block;
  std::size_t dynamic_shared_bytes = 0;
};

}  // namespace pitchwise::base
