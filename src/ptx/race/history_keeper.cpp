#include "ptx/race/history_keeper.hpp"

namespace pitchwise::ptx {
namespace {

// Of alike accesses to one element; older ones go to an archive. Only where fences or partial
// barriers may order some of them and not others can there be more than two.
constexpr std::size_t most_recent = 32;
// In the word that a cell with a list does not use: all but perhaps its first recent access are
// plain reads.
constexpr Epoch full_of_readers = 1;

constexpr bool writes_flag(Role role) { return is_writing(role) && !is_plain(role); }

}  // namespace

HistoryKeeper::HistoryKeeper(const WatchPlan& plan, const EpochLayout& layout, bool every_pair,
                             CellStore& store, Sightings& sightings)
    : plan_(plan),
      layout_(layout),
      every_pair_(every_pair),
      store_(store),
      sightings_(sightings),
      roles_(plan.accesses.size()) {
  std::ranges::transform(plan.accesses, roles_.begin(), role_of);
  has_block_scopes_ = std::ranges::any_of(roles_, has_block_scope);
}

void HistoryKeeper::update(Cell& cell, const CurrentAccess& current) {
  values_differ_ = false;
  if (cell.list() != nullptr) {
    check_archives(cell, current);
    if (add_to_full_readers(cell, current)) return;
  }
  check_recent(cell, current);
  kept_.push_back(current.epoch);
  if (kept_.size() > 2) drop_redundant(cell, current);

  const bool is_plain_write = role_at(current.epoch) == Role::write;
  if (is_plain_write && every_pair_) {
    store_.lengthen(cell).archive_of(layout_.access_of(current.epoch)).value =
        values_differ_ ? std::nullopt : std::optional(current.value);
  } else if (is_plain_write && cell.list() != nullptr) {
    cell.list()->archives.clear();
  }
  store_.assign(cell, kept_);
  if (is_plain_write && !every_pair_) cell.words[1] = Cell::value_tag | current.value;

  const auto is_read = [&](Epoch epoch) { return role_at(epoch) == Role::read; };
  if (!current.is_shared && !every_pair_ && kept_.size() >= most_recent &&
      std::all_of(kept_.begin() + 1, kept_.end(), is_read))
    cell.words[0] = full_of_readers;
}

void HistoryKeeper::check_archives(Cell& cell, const CurrentAccess& current) {
  const Role role = role_at(current.epoch);
  const BlockOrder& order = current.order;
  for (Archive& older : cell.list()->archives) {
    const Role other = roles_[older.access];
    const auto conflict_at = [&](Distance distance) {
      return conflict_of(other, role, distance, plan_.reads_flags);
    };
    if (older.empty() || older.precedes_block == order.started() ||
        (!conflict_at(Distance::same_warp) && !conflict_at(Distance::other_block)))
      continue;
    if (was_observed(other, cell.history(), current)) {
      if (role == Role::write) older = Archive(older.access);
      continue;
    }
    bool precedes_all = true;
    std::optional<base::Defect::Kind> kind;
    const Epoch racing = older.find([&](Epoch earlier) {
      if (earlier < current.first_live() || order.precedes_all(earlier)) return false;
      precedes_all = false;
      kind = conflict_at(layout_.distance(earlier, current.epoch));
      return kind && !order.precedes(earlier, current.thread());
    });
    if (racing != 0 && kind) report(cell, racing, current, *kind);
    if (precedes_all) older.precedes_block = order.started();
  }
}

// An element that very many threads read would have all its recent accesses looked at each time.
bool HistoryKeeper::add_to_full_readers(const Cell& cell, const CurrentAccess& current) const {
  if (role_at(current.epoch) != Role::read || cell.words[0] != full_of_readers) return false;
  const Epoch first = cell.history()[0];
  if (role_at(first) != Role::read && !current.order.precedes(first, current.thread()))
    return false;
  archive(*cell.list(), current.epoch, current);
  return true;
}

// Leaves in `kept_` those that the current access does not stand for.
void HistoryKeeper::check_recent(const Cell& cell, const CurrentAccess& current) {
  const Role role = role_at(current.epoch);
  const Epoch first_live = current.first_live();
  const std::span<const Epoch> history = cell.history();
  kept_.clear();
  for (std::size_t index = 0; index < history.size(); ++index) {
    const Epoch earlier = history[index];
    if (earlier < first_live) continue;
    const auto kind = conflict_of(role_at(earlier), role, layout_.distance(earlier, current.epoch),
                                  plan_.reads_flags);
    const bool is_unordered = kind && !current.order.precedes(earlier, current.thread());
    const bool is_seen =
        is_unordered && was_observed(role_at(earlier), history.subspan(index + 1), current);
    if (is_unordered && !is_seen) {
      report(cell, earlier, current, *kind);
    } else if (stands_for(earlier, current)) {
      continue;
    }
    if (role != Role::write || (every_pair_ && !is_seen)) kept_.push_back(earlier);
  }
}

// It does for an alike access that precedes it, or whose value it has seen.
bool HistoryKeeper::stands_for(Epoch earlier, const CurrentAccess& current) const {
  if (!are_alike(earlier, current.epoch)) return false;
  const bool has_seen =
      access_at(current.epoch).is_tested && writes_flag(role_at(earlier)) &&
      (!has_block_scopes_ || layout_.distance(earlier, current.epoch) < Distance::other_block);
  return has_seen || current.order.plainly_precedes(earlier, current.thread());
}

// An atomic or volatile write precedes all that follows a read which has seen it, even with no
// fence. That is how the last block to arrive may reset a counter.
bool HistoryKeeper::was_observed(Role written, std::span<const Epoch> later,
                                 const CurrentAccess& current) const {
  return writes_flag(written) && std::ranges::any_of(later, [&](Epoch each) {
           return each != 0 && access_at(each).is_tested && !is_plain(role_at(each)) &&
                  current.order.precedes(each, current.thread());
         });
}

bool HistoryKeeper::stores_same_value(const Cell& cell, Epoch earlier,
                                      const CurrentAccess& current) const {
  if (role_at(earlier) != Role::write || role_at(current.epoch) != Role::write ||
      access_at(earlier).bytes != access_at(current.epoch).bytes)
    return false;
  return every_pair_ ? cell.list()->archive_of(layout_.access_of(earlier)).value == current.value
                     : cell.words[1] == (Cell::value_tag | current.value);
}

void HistoryKeeper::report(const Cell& cell, Epoch earlier, const CurrentAccess& current,
                           base::Defect::Kind kind) {
  using Kind = base::Defect::Kind;
  if (kind == Kind::race && stores_same_value(cell, earlier, current)) {
    kind = Kind::same_value;
  } else if (kind == Kind::race) {
    values_differ_ |= are_alike(earlier, current.epoch);
    if (layout_.distance(earlier, current.epoch) == Distance::same_warp &&
        current.order.have_shuffled_since(earlier, current.thread()))
      kind = Kind::after_shuffle;
  }
  add_sighting(earlier, current, kind);
}

void HistoryKeeper::add_sighting(Epoch earlier, const CurrentAccess& current,
                                 base::Defect::Kind kind) {
  const auto party = [&](Epoch epoch) {
    return Sighting::Party{access_at(epoch).instruction, layout_.block_of(epoch),
                           EpochLayout::thread_of(epoch)};
  };
  sightings_.add({.kind = kind,
                  .first = party(earlier),
                  .second = party(current.epoch),
                  .space = current.is_shared ? Space::shared : Space::global,
                  .offset = static_cast<std::int64_t>(current.address)});
}

// Of two threads that nothing but a whole barrier can order, a third is unordered with at least one
// if it is with any other whose access was alike. So those two stand for all.
void HistoryKeeper::drop_redundant(Cell& cell, const CurrentAccess& current) {
  const auto is_alike = [&](Epoch epoch) { return are_alike(epoch, current.epoch); };
  const auto oldest = std::ranges::find_if(kept_, is_alike);
  Epoch furthest = *oldest;
  std::size_t count = 0;
  bool holds_flag = false;
  for (const Epoch epoch : kept_) {
    holds_flag |= !is_alike(epoch) && writes_flag(role_at(epoch));
    if (!is_alike(epoch)) continue;
    ++count;
    if (layout_.distance(*oldest, epoch) > layout_.distance(*oldest, furthest)) furthest = epoch;
  }
  // was_observed() needs the readers of a flag.
  if (layout_.distance(*oldest, furthest) > plan_.reach &&
      (is_plain(role_at(current.epoch)) || !holds_flag)) {
    std::erase_if(kept_, [&, first = *oldest](Epoch epoch) {
      return is_alike(epoch) && epoch != first && epoch != furthest;
    });
  } else if (count > most_recent) {
    archive(store_.lengthen(cell), *oldest, current);
    kept_.erase(oldest);
  }
}

void HistoryKeeper::archive(LongHistory& list, Epoch epoch, const CurrentAccess& current) const {
  list.archive_of(layout_.access_of(epoch)).add(epoch, current.first_live(), layout_);
}

}  // namespace pitchwise::ptx
