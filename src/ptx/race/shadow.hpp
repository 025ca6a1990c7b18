// The shadow memory of one launch: the accesses to each element that a later one could race with.
#pragma once

#include <deque>
#include <memory_resource>
#include <mutex>
#include <span>
#include <thread>

#include "ptx/race/long_history.hpp"
#include "ptx/race/run_list.hpp"

namespace pitchwise::ptx {

/// The history of one element, oldest access first. The second word may instead hold the value of
/// the write in the first, or a longer history that replaces both.
struct Cell {
  static constexpr std::uint64_t value_tag = std::uint64_t{1} << EpochLayout::bits;
  static constexpr std::uint64_t list_tag = value_tag << 1;

  [[nodiscard]] bool has_value() const { return (words[1] & value_tag) != 0; }
  [[nodiscard]] LongHistory* list() const {
    return (words[1] & list_tag) != 0 ? reinterpret_cast<LongHistory*>(words[1] & ~list_tag)
                                      : nullptr;
  }
  /// Without the archives. It may hold zeros.
  [[nodiscard]] std::span<const Epoch> history() const {
    if (const auto* longer = list()) return longer->recent;
    return std::span(words).first(has_value() ? 1 : 2);
  }

  std::array<std::uint64_t, 2> words;
};

/// The cells for an aligned piece of memory. Each is for as many bytes as the narrowest access to
/// the piece so far.
struct Chunk {
  static constexpr std::size_t bytes = chunk_bytes;

  /// For global memory, which blocks on other host threads use too.
  void lock() {
    while (is_locked.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() { is_locked.store(false, std::memory_order_release); }

  /// It has at most one of these two.
  std::unique_ptr<RunList> runs;
  Cell* cells = nullptr;
  unsigned log_cell_bytes = ~0U;
  std::atomic<bool> is_locked = false;
};

/// One host thread's memory for cells and lists. All of a launch's must last as long as any is
/// used.
class CellStore {
 public:
  /// Gives the chunk cells of at most that size, each with the history that its bytes had.
  void refine(Chunk& chunk, unsigned log_cell_bytes);
  /// Replaces Cell::history(). Archives stay.
  void assign(Cell& cell, std::span<const Epoch> history);
  /// Moves the cell's history into a list, unless it is in one. That loses its value.
  LongHistory& lengthen(Cell& cell);

 private:
  std::pmr::monotonic_buffer_resource cells_;
  std::deque<LongHistory> lists_;
  std::vector<LongHistory*> free_lists_;
};

/// The chunks of global memory. Any thread may use it.
class GlobalShadow {
 public:
  using Table = std::array<Chunk, 1024>;
  static constexpr std::size_t table_bytes = std::tuple_size_v<Table> * Chunk::bytes;

  Table& table(std::uint64_t number);

 private:
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Table> tables_;
};

}  // namespace pitchwise::ptx
