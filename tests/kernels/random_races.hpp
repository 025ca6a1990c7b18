// Random kernels that synchronise in every way, and a brute-force model of their races.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/kernel.hpp"
#include "support/random.hpp"

namespace pitchwise::testing::races {

inline constexpr std::uint32_t blocks = 3;
inline constexpr std::uint32_t block_threads = 72;
inline constexpr std::uint32_t threads = blocks * block_threads;
/// Half are global and half shared, each after the one before.
inline constexpr std::size_t arrays = 4;
inline constexpr std::size_t array_bytes = 1024;
/// Global memory has a word for each step's flag after its arrays.
inline constexpr std::size_t most_steps = 15;
inline constexpr std::size_t global_bytes = (arrays / 2 * array_bytes) + (4 * most_steps);
inline constexpr std::int32_t skipped = -1;

struct Step {
  enum class Kind : std::uint8_t {
    load,
    store,
    atomic,
    block_atomic,
    barrier,
    warp_barrier,
    lanes_barrier,
    counted_barrier,
    arrival,
    leave,
    block_fence,
    device_fence,
    // These add to the step's own flag.
    add,
    release,
    // These wait for all that an earlier step adds.
    relaxed_wait,
    acquire,
    volatile_wait,
  };

  Kind kind;
  std::size_t array = 0;
  std::size_t bytes = 4;
  std::size_t flag = 0;
};

/// The kernel takes its memory and a table with a word for each step and thread. The word is
/// `skipped`, or the thread's offset, mask or awaited count. So one compilation serves many
/// programs.
struct Skeleton {
  explicit Skeleton(Random& random);
  /// Step n is on line n + 2.
  [[nodiscard]] std::string text() const;

  std::vector<Step> steps;
};

struct Touch {
  std::size_t step;
  std::uint32_t thread;

  auto operator<=>(const Touch&) const = default;
};

/// Many accesses that only just do not race, and in some arrays up to `most_racing` that do.
struct Program {
  Program(const Skeleton& skeleton, std::size_t most_racing, Random& random);

  std::vector<std::int32_t> table;
  /// The lesser first.
  std::set<std::pair<Touch, Touch>> races;
  /// The accesses that the model has let race with earlier ones.
  std::set<Touch> racing;
};

}  // namespace pitchwise::testing::races
