#include "ptx/race/shadow.hpp"

namespace pitchwise::ptx {

void CellStore::refine(Chunk& chunk, unsigned log_cell_bytes) {
  const std::unique_ptr<RunList> runs = std::move(chunk.runs);
  if (runs)
    log_cell_bytes =
        std::min(log_cell_bytes, static_cast<unsigned>(std::countr_zero(runs->narrowest_bytes())));
  const std::size_t count = Chunk::bytes >> log_cell_bytes;
  auto* cells = static_cast<Cell*>(cells_.allocate(count * sizeof(Cell), alignof(Cell)));
  std::uninitialized_value_construct_n(cells, count);
  for (std::size_t index = 0; chunk.cells != nullptr && index < count; ++index) {
    const Cell& wider = chunk.cells[index >> (chunk.log_cell_bytes - log_cell_bytes)];
    if (wider.list() != nullptr) {
      lengthen(cells[index]) = *wider.list();
    } else {
      cells[index] = wider;
    }
  }
  chunk.cells = cells;
  chunk.log_cell_bytes = log_cell_bytes;
  if (!runs) return;
  runs->for_each(
      [&](std::size_t offset, std::size_t bytes, Epoch epoch, std::optional<std::uint32_t> value) {
        std::fill_n(cells + (offset >> log_cell_bytes), bytes >> log_cell_bytes,
                    Cell{{epoch, value ? Cell::value_tag | *value : 0}});
      });
}

void CellStore::assign(Cell& cell, std::span<const Epoch> history) {
  LongHistory* list = cell.list();
  if (history.size() > cell.words.size() || (list != nullptr && !list->archives.empty())) {
    lengthen(cell).recent.assign(history.begin(), history.end());
    cell.words[0] = 0;
    return;
  }
  if (list != nullptr) free_lists_.push_back(list);
  cell = {{history[0], history.size() > 1 ? history[1] : 0}};
}

LongHistory& CellStore::lengthen(Cell& cell) {
  if (LongHistory* list = cell.list()) return *list;
  if (free_lists_.empty()) free_lists_.push_back(&lists_.emplace_back());
  LongHistory& list = *free_lists_.back();
  free_lists_.pop_back();
  list.recent.assign(cell.history().begin(), cell.history().end());
  cell = {{0, reinterpret_cast<std::uintptr_t>(&list) | Cell::list_tag}};
  return list;
}

GlobalShadow::Table& GlobalShadow::table(std::uint64_t number) {
  const std::scoped_lock lock(mutex_);
  return tables_[number];
}

}  // namespace pitchwise::ptx
