#include "ptx/race/detector.hpp"

namespace pitchwise::ptx {
namespace {

// Of one role, in one element's history. Only where fences or partial barriers may order some of
// its readers and not others can there be more than two.
constexpr std::size_t most_remembered = 32;

// The cases that need no look at the order, by comparisons of whole epochs.
template <bool IsShared>
struct Shortcuts {
  // What precedes the current access for sure, and what nothing can race with any more.
  [[nodiscard]] bool is_over(Epoch epoch) const { return IsShared ? epoch < settled : epoch == 0; }
  [[nodiscard]] bool is_before(Epoch earlier, Epoch epoch) const {
    return is_over(earlier) || earlier - started < settled - started ||
           ((earlier ^ epoch) & thread_mask) == 0;
  }

  bool write(Cell& cell, Epoch epoch, std::uint32_t value) const {
    if (!is_before(cell.words[0], epoch) || (!cell.has_value() && !is_before(cell.words[1], epoch)))
      return false;
    cell = {{epoch, Cell::value_tag | value}};
    return true;
  }

  bool other(Cell& cell, Epoch epoch) const {
    const auto [first, second] = cell.words;
    if (is_over(first) && (cell.has_value() || is_over(second))) {
      cell = {{epoch, 0}};
      return true;
    }
    // Two threads that are out of each other's reach have been here by the same instruction.
    const bool has_witnesses = may_skip &&
                               (((first ^ epoch) | (second ^ epoch)) & access_mask) == 0 &&
                               !is_over(first) && !is_over(second);
    if (!has_witnesses) return false;
    const Distance apart = layout.distance(first, second);
    return apart > reach && (apart == Distance::other_block ||
                             (first >= settled && layout.distance(first, epoch) <= apart));
  }

  const EpochLayout& layout;
  Epoch started;
  Epoch settled;
  Distance reach;
  bool may_skip;
  Epoch thread_mask = layout.thread_mask();
  Epoch access_mask = layout.access_mask();
};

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
  Current current{order, plan_.accesses[run.access], roles_[run.access], IsShared};
  if (!plan_.has_flags || is_plain(current.role))
    return check_elements<IsShared>(*block.races, current, run);
  for (std::uint32_t index = 0; index < run.addresses.size(); ++index) {
    const std::uintptr_t flag =
        run.addresses[index] + (IsShared ? reinterpret_cast<std::uintptr_t>(block.shared) : 0);
    const std::uint32_t thread = run.first_thread + index;
    order.acquire(flag, thread, current.access);
    check_elements<IsShared>(*block.races, current,
                             {run.access, thread, run.addresses.subspan(index, 1), nullptr});
    order.release(flag, thread, current.access);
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

template <bool IsShared>
void RaceDetector::check_elements(BlockRaces& block, Current& current, const ThreadRun& run) {
  const BlockOrder& order = block.order;
  const bool may_skip = !current.access.is_tested || current.role == Role::read;
  const Shortcuts<IsShared> shortcuts{layout_, order.started(), order.settled(), plan_.reach,
                                      may_skip && !has_block_scope(current.role)};
  const Epoch first =
      order.now() | (Epoch{run.access} << EpochLayout::thread_bits) | run.first_thread;
  const bool is_write = current.role == Role::write;
  const auto log_bytes = static_cast<unsigned>(std::countr_zero(current.access.bytes));
  const std::uint64_t beyond_chunk = ~std::uint64_t{Chunk::bytes - 1} | (current.access.bytes - 1);
  const auto describe = [&](std::size_t index) -> const Current& {
    current.epoch = first + index;
    current.address = run.addresses[index];
    current.value = is_write ? run.values[index] : 0;
    return current;
  };

  for (std::size_t index = 0; index < run.addresses.size();) {
    const std::uint64_t start = run.addresses[index] & beyond_chunk;
    if (start % Chunk::bytes != 0 || run.addresses[index] == no_address) {
      if (run.addresses[index] != no_address) check_bytes<IsShared>(block, describe(index));
      ++index;
      continue;
    }
    Chunk& chunk = chunk_at<IsShared>(block, start);
    std::unique_lock lock(chunk, std::defer_lock);
    if (!IsShared) lock.lock();
    if (chunk.log_cell_bytes > log_bytes) store_.refine(chunk, log_bytes);
    Cell* const cells = chunk.cells;
    const unsigned shift = chunk.log_cell_bytes;
    const std::size_t count = std::size_t{1} << (log_bytes - shift);
    for (; index < run.addresses.size() && (run.addresses[index] & beyond_chunk) == start;
         ++index) {
      for (Cell& cell : std::span(cells + ((run.addresses[index] - start) >> shift), count)) {
        const bool is_done = is_write ? shortcuts.write(cell, first + index, run.values[index])
                                      : shortcuts.other(cell, first + index);
        if (!is_done) update(cell, describe(index));
      }
    }
  }
}

// For a misaligned access.
template <bool IsShared>
void RaceDetector::check_bytes(BlockRaces& block, const Current& current) {
  for (std::uint64_t byte = current.address; byte < current.address + current.access.bytes;
       ++byte) {
    Chunk& chunk = chunk_at<IsShared>(block, byte);
    const std::scoped_lock lock(chunk);
    if (chunk.log_cell_bytes > 0) store_.refine(chunk, 0);
    update(chunk.cells[byte % Chunk::bytes], current);
  }
}

void RaceDetector::update(Cell& cell, const Current& current) {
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
    if (const auto kind = conflict_of(role, current.role, distance)) {
      if (!current.order.precedes(earlier, thread) &&
          !was_observed(history.subspan(index), current))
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
