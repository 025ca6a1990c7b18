// The boxes that workloads are made of.
#pragma once

#include <array>
#include <random>

#include "harness/workload.hpp"

namespace bench {

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = kib * kib;

Dim dim(std::size_t extent, std::size_t from, std::size_t to);
/// Packs rows that lie a pitch apart.
Box gather(std::size_t width, std::size_t pitch, std::size_t rows);
Box transposed(std::size_t element, std::size_t rows, std::size_t columns);

/// A cube of doubles with ghost cells around it.
struct Grid {
  std::size_t cells;
  std::size_t depth;
};

enum class Direction : std::uint8_t { pack, unpack };
inline const char* name_of(Direction direction) {
  return direction == Direction::pack ? "pack" : "unpack";
}

/// Packs the cells that go to the neighbour in one direction, or unpacks into the ghosts there.
Box halo_box(Grid grid, Direction direction, std::array<int, 3> zyx, std::size_t packed = 0);
std::vector<Box> whole_halo(Grid grid, Direction direction);

/// Contiguous boxes between distinct slots, chosen at random, of two pools of `pool` bytes.
std::vector<Box> scattered(std::size_t count, std::size_t slot, std::size_t narrowest,
                           std::size_t pool, std::mt19937_64& random);

}  // namespace bench
