#include "observers/check/row_grid.hpp"

#include <utility>

namespace pitchwise::check {

template <class Visit>
void RowGrid::for_each_piece(const Box& box, const Visit& visit) {
  for (std::size_t row = 0; row < box.rows * box.slices; ++row) {
    Address next = box.row(row);
    for (const Address end = next + box.width; next < end;) {
      const Address last = std::min(end - 1, next | (cell_bytes - 1));
      visit(next / cell_bytes, static_cast<std::uint8_t>(next), static_cast<std::uint8_t>(last));
      next = last + 1;
    }
  }
}

void RowGrid::add(const Box& box, std::uint32_t number) {
  visited_by_.resize(std::size_t{number} + 1);
  for_each_piece(box, [&](Address cell, std::uint8_t first, std::uint8_t last) {
    cells_[cell].push_back({number, first, last});
  });
}

void RowGrid::search(const Box& box, std::uint32_t first, const bool& done,
                     base::FunctionRef<std::uint32_t> visit) {
  ++searches_;
  for_each_piece(box, [&](Address cell, std::uint8_t low, std::uint8_t high) {
    const auto found = cells_.find(cell);
    if (found == cells_.end()) return;
    for (auto piece = found->second.rbegin();
         !done && piece != found->second.rend() && piece->number >= first; ++piece) {
      if (piece->first > high || piece->last < low) continue;
      if (std::exchange(visited_by_[piece->number], searches_) != searches_) visit(piece->number);
    }
  });
}

}  // namespace pitchwise::check
