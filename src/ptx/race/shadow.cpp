#include "ptx/race/shadow.hpp"

#include <sys/mman.h>

namespace pitchwise::ptx {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

void* CellStore::HugePages::do_allocate(std::size_t bytes, std::size_t alignment) {
  if (bytes < huge_page_bytes) return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  void* memory = mmap(nullptr, round_up(bytes, huge_page_bytes), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, round_up(bytes, huge_page_bytes), MADV_HUGEPAGE);
  return memory;
}

void CellStore::HugePages::do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
  if (bytes < huge_page_bytes)
    return std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
  munmap(memory, round_up(bytes, huge_page_bytes));
}

void CellStore::refine(Chunk& chunk, unsigned log_cell_bytes) {
  const std::size_t count = Chunk::bytes >> log_cell_bytes;
  auto* cells = static_cast<Cell*>(cells_.allocate(count * sizeof(Cell), alignof(Cell)));
  std::uninitialized_value_construct_n(cells, count);
  for (std::size_t index = 0; chunk.cells != nullptr && index < count; ++index) {
    const Cell& wider = chunk.cells[index >> (chunk.log_cell_bytes - log_cell_bytes)];
    if (wider.list() != nullptr) {
      assign(cells[index], wider.history());
    } else {
      cells[index] = wider;
    }
  }
  chunk.cells = cells;
  chunk.log_cell_bytes = log_cell_bytes;
}

void CellStore::assign(Cell& cell, std::span<const Epoch> history) {
  std::vector<Epoch>* list = cell.list();
  if (history.size() <= cell.words.size()) {
    if (list != nullptr) free_lists_.push_back(list);
    cell = {{history[0], history.size() > 1 ? history[1] : 0}};
    return;
  }
  if (list == nullptr) {
    if (free_lists_.empty()) free_lists_.push_back(&lists_.emplace_back());
    list = free_lists_.back();
    free_lists_.pop_back();
  }
  list->assign(history.begin(), history.end());
  cell = {{0, reinterpret_cast<std::uintptr_t>(list) | Cell::list_tag}};
}

GlobalShadow::Table& GlobalShadow::table(std::uint64_t number) {
  const std::scoped_lock lock(mutex_);
  return tables_[number];
}

}  // namespace pitchwise::ptx
