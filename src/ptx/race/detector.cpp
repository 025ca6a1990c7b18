#include "ptx/race/detector.hpp"

#include "ptx/watch/columns.hpp"

namespace pitchwise::ptx {
namespace {

// Of one role, in one element's history. Only where fences or partial barriers may order some of
// its readers and not others can there be more than two.
constexpr std::size_t most_remembered = 32;
// In the word that a cell with a list does not use: all but perhaps its first access are plain
// reads.
constexpr Epoch full_of_readers = 1;

}  // namespace

RaceDetector::RaceDetector(const WatchPlan& plan, std::uint64_t blocks, GlobalShadow& global,
                           Sightings& sightings)
    : plan_(plan),
      layout_(blocks, plan.accesses.size()),
      global_(global),
      sightings_(sightings),
      roles_(plan.accesses.size()) {
  std::ranges::transform(plan.accesses, roles_.begin(), role_of);
  has_block_scopes_ = std::ranges::any_of(roles_, has_block_scope);
}

template <bool IsShared>
Shortcuts<IsShared> RaceDetector::shortcuts_for(const BlockOrder& order,
                                                std::uint32_t access) const {
  static constexpr std::array<Epoch, 4> least_apart{1, base::warp_size, base::max_block_threads,
                                                    ~Epoch{0}};
  const Role role = roles_[access];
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
  const Role role = roles_[run.access];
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
  const Role role = roles_[run.access];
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
  const Epoch first =
      block.order.now() | (Epoch{run.access} << EpochLayout::thread_bits) | run.first_thread;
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
    if (addresses[index] == no_address) {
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
    check_closely<IsShared>(block,
                            {block.order, plan_.accesses[run.access], roles_[run.access], IsShared,
                             first + index, addresses[index], Writes ? values[index] : 0});
    ++index;
  }
}

template <bool IsShared>
void RaceDetector::check_closely(BlockRaces& block, const Current& current) {
  const auto log_bytes =
      static_cast<unsigned>(std::countr_zero(current.address | current.access.bytes));
  for (std::uint64_t at = current.address; at < current.address + current.access.bytes;) {
    Chunk& chunk = chunk_at<IsShared>(block, at);
    std::unique_lock lock(chunk, std::defer_lock);
    if (!IsShared) lock.lock();
    if (chunk.log_cell_bytes > log_bytes) store_.refine(chunk, log_bytes);
    update(chunk.cells[(at % Chunk::bytes) >> chunk.log_cell_bytes], current);
    at += std::uint64_t{1} << chunk.log_cell_bytes;
  }
}

// An element that very many threads read would have its whole history looked at each time. Once
// that is full, it takes just one reader of each further block.
bool RaceDetector::add_to_full_readers(Cell& cell, const Current& current) const {
  if (current.role != Role::read || cell.words[0] != full_of_readers || cell.list() == nullptr)
    return false;
  std::vector<Epoch>& history = *cell.list();
  if (role_at(history[0]) != Role::read &&
      !current.order.precedes(history[0], EpochLayout::thread_of(current.epoch)))
    return false;
  if (layout_.distance(history.back(), current.epoch) == Distance::other_block)
    std::shift_left(history.begin() + 1, history.end(), 1);
  history.back() = current.epoch;
  return true;
}

void RaceDetector::update(Cell& cell, const Current& current) {
  if (add_to_full_readers(cell, current)) return;
  const std::uint32_t thread = EpochLayout::thread_of(current.epoch);
  const Epoch first_live = current.is_shared ? current.order.settled() : 1;
  const bool observes = current.access.is_tested && !is_plain(current.role);
  const std::span<const Epoch> history = cell.history();
  kept_.clear();
  for (std::size_t index = 0; index < history.size(); ++index) {
    const Epoch earlier = history[index];
    if (earlier < first_live) continue;
    const Role role = role_at(earlier);
    const Distance distance = layout_.distance(earlier, current.epoch);
    const auto kind = conflict_of(role, current.role, distance, plan_.reads_flags);
    if (kind && !current.order.precedes(earlier, thread) &&
        !was_observed(history.subspan(index), current)) {
      report(cell, earlier, current, *kind);
    } else if (role == current.role) {
      // An access stands for the earlier ones of its role that precede it, or whose value it has
      // seen.
      const bool has_seen =
          observes && is_writing(role) && (distance < Distance::other_block || !has_block_scopes_);
      if (has_seen || current.order.plainly_precedes(earlier, thread)) continue;
    }
    if (current.role != Role::write) kept_.push_back(earlier);
  }
  kept_.push_back(current.epoch);
  if (kept_.size() > 2) drop_redundant(current.role);
  store_.assign(cell, kept_);
  const auto is_read = [&](Epoch epoch) { return role_at(epoch) == Role::read; };
  if (!current.is_shared && kept_.size() >= most_remembered &&
      std::all_of(kept_.begin() + 1, kept_.end(), is_read))
    cell.words[0] = full_of_readers;
  if (current.role == Role::write) cell.words[1] = Cell::value_tag | current.value;
}

// An atomic or volatile write precedes all that follows a read which has seen it, even with no
// fence. That is how the last block to arrive may reset a counter. The write is the first of
// `history`.
bool RaceDetector::was_observed(std::span<const Epoch> history, const Current& current) const {
  const Role written = role_at(history[0]);
  if (is_plain(written) || !is_writing(written)) return false;
  return std::ranges::any_of(history.subspan(1), [&](Epoch later) {
    return later != 0 && plan_.accesses[layout_.access_of(later)].is_tested &&
           !is_plain(role_at(later)) &&
           current.order.precedes(later, EpochLayout::thread_of(current.epoch));
  });
}

void RaceDetector::report(const Cell& cell, Epoch earlier, const Current& current,
                          base::Defect::Kind kind) {
  using Kind = base::Defect::Kind;
  const MemoryAccess& other = plan_.accesses[layout_.access_of(earlier)];
  if (kind == Kind::race) {
    if (current.role == Role::write && cell.words[1] == (Cell::value_tag | current.value) &&
        other.bytes == current.access.bytes) {
      kind = Kind::same_value;
    } else if (layout_.distance(earlier, current.epoch) == Distance::same_warp &&
               current.order.have_shuffled_since(earlier, EpochLayout::thread_of(current.epoch))) {
      kind = Kind::after_shuffle;
    }
  }
  const auto party = [&](const MemoryAccess& access, Epoch epoch) {
    return Sighting::Party{access.instruction, layout_.block_of(epoch),
                           EpochLayout::thread_of(epoch)};
  };
  sightings_.add({.kind = kind,
                  .first = party(other, earlier),
                  .second = party(current.access, current.epoch),
                  .space = current.is_shared ? Space::shared : Space::global,
                  .offset = static_cast<std::int64_t>(current.address)});
}

// Of two threads that nothing but a whole barrier can order, a third is unordered with at least one
// if it is with any other of their role. So those two stand for all.
void RaceDetector::drop_redundant(Role role) {
  const auto has_role = [&](Epoch epoch) { return role_at(epoch) == role; };
  const auto oldest = std::ranges::find_if(kept_, has_role);
  Epoch furthest = *oldest;
  std::size_t count = 0;
  bool holds_flag = false;
  for (const Epoch epoch : kept_) {
    holds_flag |= !has_role(epoch) && is_writing(role_at(epoch)) && !is_plain(role_at(epoch));
    if (!has_role(epoch)) continue;
    ++count;
    if (layout_.distance(*oldest, epoch) > layout_.distance(*oldest, furthest)) furthest = epoch;
  }
  // was_observed() needs the readers of a flag.
  if (layout_.distance(*oldest, furthest) > plan_.reach && (role == Role::read || !holds_flag)) {
    std::erase_if(kept_, [&, first = *oldest](Epoch epoch) {
      return has_role(epoch) && epoch != first && epoch != furthest;
    });
  } else if (count > most_remembered) {
    kept_.erase(oldest);
  }
}

}  // namespace pitchwise::ptx
