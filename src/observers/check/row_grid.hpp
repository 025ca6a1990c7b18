// An index of boxes by the addresses of their rows, for boxes that no common pitch tells apart.
#pragma once

#include <unordered_map>
#include <vector>

#include "observers/check/box.hpp"

namespace pitchwise::check {

/// Cuts memory into cells, and lists the rows that cross each. Adding a box or searching for one
/// takes a step for each cell of each row.
class RowGrid {
 public:
  /// About as many steps as a box takes.
  static std::size_t cost_of(const Box& box) {
    return box.rows * box.slices * (1 + (box.width / cell_bytes));
  }

  /// The numbers must rise.
  void add(const Box& box, std::uint32_t number);
  /// Visits each box from number `first` on that shares a byte with `box`, until `done` is set.
  void search(const Box& box, std::uint32_t first, const bool& done,
              base::FunctionRef<std::uint32_t> visit);

 private:
  static constexpr std::size_t cell_bytes = 256;

  /// The bytes of a cell that one row covers.
  struct Piece {
    std::uint32_t number;
    std::uint8_t first;
    std::uint8_t last;
  };

  template <class Visit>
  static void for_each_piece(const Box& box, const Visit& visit);

  std::unordered_map<Address, std::vector<Piece>> cells_;
  /// For each box, the last search that has visited it.
  std::vector<std::uint64_t> visited_by_;
  std::uint64_t searches_ = 0;
};

}  // namespace pitchwise::check
