#include "ptx/race/detector.hpp"

#include "ptx/watch/columns.hpp"

namespace pitchwise::ptx {
namespace {

// That of the run's first thread.
Epoch epoch_at(const BlockOrder& order, const ThreadRun& run) {
  return order.now() | (Epoch{run.access} << EpochLayout::thread_bits) | run.first_thread;
}

}  // namespace

RaceDetector::RaceDetector(const WatchPlan& plan, std::uint64_t blocks, bool every_pair,
                           GlobalShadow& global, Sightings& sightings)
    : plan_(plan),
      layout_(blocks, plan.accesses.size()),
      global_(global),
      every_pair_(every_pair),
      histories_(plan, layout_, every_pair, store_, sightings) {}

template <bool IsShared>
Shortcuts<IsShared> RaceDetector::shortcuts_for(const BlockOrder& order,
                                                std::uint32_t access) const {
  static constexpr std::array<Epoch, 4> least_apart{1, base::warp_size, base::max_block_threads,
                                                    ~Epoch{0}};
  const Role role = histories_.role_of_access(access);
  return {order.started(),
          order.settled(),
          layout_.thread_mask(),
          layout_.access_mask(),
          least_apart[static_cast<std::size_t>(plan_.reach)],
          role == Role::read ||
              (!plan_.accesses[access].is_tested &&
               !conflict_of(role, role, IsShared ? Distance::same_block : Distance::other_block,
                            plan_.reads_flags))};
}

BlockRaces& RaceDetector::add_block(const BlockInfo& info) {
  return blocks_.emplace_back(layout_, info, releases_);
}

template <bool IsShared>
void RaceDetector::check(const BlockInfo& block, const ThreadRun& run) {
  BlockOrder& order = block.races->order;
  if (order.is_out_of_time()) {
    ran_out_of_time_ = true;
    return;
  }
  const Role role = histories_.role_of_access(run.access);
  if (role == Role::write) return check_elements<IsShared, true>(*block.races, run);
  if (!plan_.has_flags || role == Role::read)
    return check_elements<IsShared, false>(*block.races, run);
  for (std::uint32_t index = 0; index < run.addresses.size(); ++index) {
    const std::uintptr_t flag =
        run.addresses[index] + (IsShared ? reinterpret_cast<std::uintptr_t>(block.shared) : 0);
    const std::uint32_t thread = run.first_thread + index;
    order.acquire(flag, thread, plan_.accesses[run.access]);
    check_elements<IsShared, false>(*block.races,
                                    {run.access, thread, run.addresses.subspan(index, 1), nullptr});
    order.release(flag, thread, plan_.accesses[run.access]);
  }
}
template void RaceDetector::check<true>(const BlockInfo& block, const ThreadRun& run);
template void RaceDetector::check<false>(const BlockInfo& block, const ThreadRun& run);

// Two copies of the same bytes to one place are left to the rule for writes of one value.
void RaceDetector::check_beside_copies(BlockRaces& block, const ThreadRun& run) {
  const MemoryAccess& access = plan_.accesses[run.access];
  AsyncCopies& copies = block.copies();
  for (std::size_t index = 0; index < run.addresses.size(); ++index) {
    const std::uint64_t offset = run.addresses[index];
    if (offset == no_address) continue;
    const CurrentAccess current{block.order, epoch_at(block.order, run) + index, true, offset,
                                access.is_async ? run.values[index] : 0};
    const AsyncCopies::Copy* copy = copies.writing(offset, access.bytes);
    if (copy != nullptr && (!access.is_async || copy->value != current.value))
      histories_.add_sighting(copy->epoch, current, base::Defect::Kind::unawaited_copy);
    if (access.is_async) copies.issue({current.epoch, offset, access.bytes, current.value});
  }
}

void RaceDetector::note_async(const BlockInfo& block, AsyncEvent event, std::uint64_t operand,
                              std::uint32_t thread) {
  AsyncCopies& copies = block.races->copies();
  const auto write_again = [&](const AsyncCopies::Copy& copy) {
    check<true>(block, {layout_.access_of(copy.epoch), thread, {&copy.offset, 1}, &copy.value});
  };
  switch (event) {
    case AsyncEvent::commit_group:
      return copies.commit(thread);
    case AsyncEvent::wait_for_groups:
      return copies.await(thread, operand, write_again);
    case AsyncEvent::tie_to_barrier:
      return copies.tie_to_barrier(thread, write_again);
    case AsyncEvent::complete_phase:
      return block.races->order.complete_phase(operand);
    case AsyncEvent::see_phase:
      return copies.end_tied();
  }
}

template <bool IsShared>
Chunk& RaceDetector::chunk_at(BlockRaces& block, std::uint64_t address) {
  if (IsShared) return block.shared[address / Chunk::bytes];
  const auto find = [&](std::uint64_t number) -> GlobalShadow::Table& {
    return global_.table(number);
  };
  return recent_tables_.get(address / GlobalShadow::table_bytes,
                            find)[address % GlobalShadow::table_bytes / Chunk::bytes];
}

// Takes accesses from `index` on while they are to this chunk and it needs no cells. Returns the
// index of the first that is left.
std::size_t RaceDetector::add_runs(Chunk& chunk, Epoch first, const ThreadRun& run,
                                   std::size_t index) {
  const Role role = histories_.role_of_access(run.access);
  if (!is_plain(role)) return index;
  if (!chunk.runs) chunk.runs = std::make_unique<RunList>();
  const std::span addresses = run.addresses;
  const unsigned bytes = plan_.accesses[run.access].bytes;
  const std::uint64_t start = addresses[index] / Chunk::bytes * Chunk::bytes;
  const auto is_inside = [&](std::size_t at) {
    return at < addresses.size() && addresses[at] - start < Chunk::bytes &&
           (addresses[at] & (bytes - 1)) == 0;
  };
  while (is_inside(index)) {
    const std::uint64_t address = addresses[index];
    const std::uint64_t step = is_inside(index + 1) && addresses[index + 1] > address
                                   ? addresses[index + 1] - address
                                   : bytes;
    const std::size_t most =
        std::min(addresses.size() - index, base::ceil_div(start + Chunk::bytes - address, step));
    const std::size_t count = progression(addresses.subspan(index, most), step);
    const EvenRun even{first + index, static_cast<std::uint16_t>(address - start),
                       static_cast<std::uint16_t>(step), static_cast<std::uint16_t>(count),
                       static_cast<std::uint8_t>(bytes)};
    if (!chunk.runs->add(even, role == Role::write ? run.values + index : nullptr, layout_)) break;
    index += count;
  }
  return index;
}

template <bool IsShared, bool Writes>
void RaceDetector::check_elements(BlockRaces& block, const ThreadRun& run) {
  const Shortcuts<IsShared> shortcuts = shortcuts_for<IsShared>(block.order, run.access);
  const Epoch first = epoch_at(block.order, run);
  const unsigned bytes = plan_.accesses[run.access].bytes;
  const auto log_bytes = static_cast<unsigned>(std::countr_zero(bytes));
  // These bits are equal in all aligned addresses of a chunk.
  const std::uint64_t chunk_bits = ~std::uint64_t{Chunk::bytes - 1} | (bytes - 1);
  // The cells could alias `run`, for all that the compiler knows.
  const std::span addresses = run.addresses;
  const std::uint32_t* const values = run.values;
  const auto takes = [&](Cell& cell, std::size_t index) {
    return Writes ? shortcuts.write(cell, first + index, values[index])
                  : shortcuts.other(cell, first + index);
  };

  for (std::size_t index = 0; index < addresses.size();) {
    if (addresses[index] == no_address || every_pair_) {
      if (addresses[index] != no_address) check_closely<IsShared>(block, run, index);
      ++index;
      continue;
    }
    Chunk& chunk = chunk_at<IsShared>(block, addresses[index]);
    std::unique_lock lock(chunk, std::defer_lock);
    const std::size_t before = index;
    if (!IsShared) lock.lock();
    if (!IsShared && chunk.cells == nullptr) index = add_runs(chunk, first, run, index);
    Cell* const cells = chunk.cells;

    const std::uint64_t start = addresses[before] / Chunk::bytes * Chunk::bytes;
    const std::size_t end = chunk.log_cell_bytes == log_bytes ? addresses.size() : index;
    while (index < end && (addresses[index] & chunk_bits) == start &&
           takes(cells[(addresses[index] - start) >> log_bytes], index))
      ++index;
    if (index != before) continue;
    if (!IsShared) lock.unlock();
    check_closely<IsShared>(block, run, index);
    ++index;
  }
}

template <bool IsShared>
void RaceDetector::check_closely(BlockRaces& block, const ThreadRun& run, std::size_t index) {
  const bool has_value = histories_.role_of_access(run.access) == Role::write;
  const CurrentAccess current{block.order, epoch_at(block.order, run) + index, IsShared,
                              run.addresses[index], has_value ? run.values[index] : 0};
  const unsigned bytes = plan_.accesses[run.access].bytes;
  const auto log_bytes = static_cast<unsigned>(std::countr_zero(current.address | bytes));
  for (std::uint64_t at = current.address; at < current.address + bytes;) {
    Chunk& chunk = chunk_at<IsShared>(block, at);
    std::unique_lock lock(chunk, std::defer_lock);
    if (!IsShared) lock.lock();
    if (chunk.log_cell_bytes > log_bytes) store_.refine(chunk, log_bytes);
    histories_.update(chunk.cells[(at % Chunk::bytes) >> chunk.log_cell_bytes], current);
    at += std::uint64_t{1} << chunk.log_cell_bytes;
  }
}

}  // namespace pitchwise::ptx
