#include "observers/check/box_log.hpp"

#include <bit>

namespace pitchwise::check {
namespace {

constexpr std::size_t leaf_size = 8;
// Up to this many of the newest entries are searched linearly, without a tree.
constexpr std::size_t most_unindexed = 16;
constexpr std::size_t least_compacted = 128;
// A tree that tells its boxes apart makes a search compare about this many in vain.
constexpr std::size_t usual_misses = 4 * leaf_size;
constexpr std::size_t most_cost_in_grid = 1024;

// The range of a box's addresses modulo `modulus`, or the full range if they wrap around.
Bounds remainders(const Box& box, std::size_t modulus) {
  if (modulus == 0) return {0, 1};
  std::size_t span = box.width;
  if (box.pitch % modulus != 0) span += (box.rows - 1) * box.pitch;
  if (box.slice_pitch % modulus != 0) span += (box.slices - 1) * box.slice_pitch;
  const std::size_t first = box.start % modulus;
  return span <= modulus - first ? Bounds{first, first + span} : Bounds{0, modulus};
}

// Boyer-Moore vote: the non-zero value that most entries have, if there is such a majority.
std::size_t majority_of(std::span<const BoxLog::Entry> entries, std::size_t Box::* member) {
  std::size_t leader = 0;
  std::size_t lead = 0;
  for (const BoxLog::Entry& entry : entries) {
    const std::size_t value = entry.box.*member;
    if (value == 0) continue;
    if (lead == 0) leader = value;
    lead = value == leader ? lead + 1 : lead - 1;
  }
  return leader;
}

}  // namespace

struct BoxLog::Member {
  Node own;
  std::uint32_t index;
};

struct BoxLog::Search {
  const BoxLog& log;
  const Box& box;
  std::uint64_t above;
  base::FunctionRef<const Entry&, bool&> visit;
  bool done = false;
  std::size_t misses = 0;

  void consider(const Entry& entry) {
    if (done || entry.order <= above) return;
    overlaps(entry.box, box) ? visit(entry, done) : void(++misses);
  }

  void descend(const Tree& tree, const Extents& wanted, std::size_t node,
               std::span<const std::uint32_t> members) {
    if (done || tree.nodes[node].newest <= above) return;
    for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
      if (!wanted[axis].meets(tree.nodes[node].extents[axis])) return;
    }
    if (members.size() <= leaf_size) {
      for (const std::uint32_t member : members) consider(log.entries_[member]);
      return;
    }
    descend(tree, wanted, (2 * node) + 1, members.first(members.size() / 2));
    descend(tree, wanted, (2 * node) + 2, members.subspan(members.size() / 2));
  }
};

BoxLog::Extents BoxLog::Tree::extents_of(const Box& box) const {
  return {box.bounds(), remainders(box, slice_pitch), remainders(box, pitch)};
}

void BoxLog::add(const Entry& entry) {
  if (!entries_.empty() && entry.order > entries_.back().order) {
    Entry& last = entries_.back();
    if (entries_.size() > indexed_ && last.box == entry.box && last.tag == entry.tag) {
      last = entry;
      return;
    }
    // Compact only when the order rises, so that one large batch is not scanned again and again.
    if (entries_.size() >= (2 * compacted_size_) + least_compacted) compact();
  }
  entries_.push_back(entry);
  bounds_.include(entry.box.bounds());
}

void BoxLog::retire(std::uint64_t order) {
  retired_ = order;
  if (entries_.empty() || entries_.back().order > order) return;
  entries_.clear();
  if (entries_.capacity() > 2 * least_compacted) entries_.shrink_to_fit();
  grid_ = nullptr;
  drop_index();
  bounds_ = {};
  compacted_size_ = misses_ = most_misses_ = 0;
}

// Drops retired and repeated entries. Goes from the newest back, packing those kept at the end.
void BoxLog::compact() {
  constexpr auto vacant = ~std::uint32_t{0};
  std::vector<std::uint32_t> table(std::bit_ceil(2 * entries_.size()), vacant);
  std::size_t first_kept = entries_.size();
  for (std::size_t index = entries_.size(); index-- > 0;) {
    const Entry& entry = entries_[index];
    if (entry.order <= retired_) break;
    std::size_t slot = (entry.box.hash() + entry.tag) & (table.size() - 1);
    while (table[slot] != vacant &&
           (entries_[table[slot]].box != entry.box || entries_[table[slot]].tag != entry.tag)) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] != vacant) continue;
    table[slot] = static_cast<std::uint32_t>(--first_kept);
    entries_[first_kept] = entry;
  }
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(first_kept));
  compacted_size_ = entries_.size();
  if (first_kept != 0) drop_index();
}

void BoxLog::drop_index() {
  trees_.clear();
  if (grid_) *grid_ = {};
  indexed_ = 0;
}

bool BoxLog::is_for_grid(const Entry& entry) const {
  return grid_ && RowGrid::cost_of(entry.box) <= most_cost_in_grid;
}

// The grid is made once as much time has been lost as making it takes.
void BoxLog::note_misses(std::size_t misses) {
  if (grid_ || misses <= usual_misses) return;
  misses_ += misses - usual_misses;
  if (misses_ <= most_misses_) return;
  most_misses_ = misses_ + entries_.size();
  std::size_t cost = 0;
  for (const Entry& entry : entries_)
    cost += std::min(RowGrid::cost_of(entry.box), most_cost_in_grid);
  if (misses_ < cost) return;
  drop_index();
  grid_ = std::make_unique<RowGrid>();
}

void BoxLog::index_all() {
  std::size_t first = indexed_;
  for (; indexed_ < entries_.size(); ++indexed_) {
    if (is_for_grid(entries_[indexed_]))
      grid_->add(entries_[indexed_].box, static_cast<std::uint32_t>(indexed_));
  }
  for (; !trees_.empty() && first - trees_.back().first_entry <= 2 * (indexed_ - first);
       trees_.pop_back()) {
    first = trees_.back().first_entry;
  }
  const auto fresh = std::span<const Entry>(entries_).subspan(first);
  Tree& tree = trees_.emplace_back();
  tree.first_entry = first;
  tree.slice_pitch = majority_of(fresh, &Box::slice_pitch);
  tree.pitch = majority_of(fresh, &Box::pitch);
  std::vector<Member> members;
  members.reserve(grid_ ? 0 : fresh.size());
  for (std::size_t index = first; index < indexed_; ++index) {
    const Entry& entry = entries_[index];
    if (is_for_grid(entry)) continue;
    members.push_back(
        {{tree.extents_of(entry.box), entry.order}, static_cast<std::uint32_t>(index)});
  }
  tree.nodes.resize(2 * std::bit_ceil(base::ceil_div(members.size(), leaf_size)));
  build(tree, 0, members);
  tree.members.reserve(members.size());
  for (const Member& member : members) tree.members.push_back(member.index);
}

void BoxLog::build(Tree& tree, std::size_t node, std::span<Member> members) {
  Node& whole = tree.nodes[node];
  std::array<std::size_t, 3> summed{};
  for (const Member& member : members) {
    whole.newest = std::max(whole.newest, member.own.newest);
    for (std::size_t axis = 0; axis < summed.size(); ++axis) {
      whole.extents[axis].include(member.own.extents[axis]);
      summed[axis] += member.own.extents[axis].high - member.own.extents[axis].low;
    }
  }
  if (members.size() <= leaf_size) return;
  // Splits along the axis on which the members overlap least.
  const auto depth = [&](std::size_t axis) {
    return static_cast<double>(summed[axis]) /
           static_cast<double>(whole.extents[axis].high - whole.extents[axis].low);
  };
  const std::size_t axis =
      std::ranges::min({std::size_t{0}, std::size_t{1}, std::size_t{2}}, {}, depth);
  const auto middle = [&](const Member& member) {
    return member.own.extents[axis].low + member.own.extents[axis].high;
  };
  const std::size_t half = members.size() / 2;
  if (!std::ranges::is_sorted(members, {}, middle)) {
    std::ranges::nth_element(members, members.begin() + static_cast<std::ptrdiff_t>(half), {},
                             middle);
  }
  build(tree, (2 * node) + 1, members.first(half));
  build(tree, (2 * node) + 2, members.subspan(half));
}

void BoxLog::search(const Box& box, std::uint64_t above,
                    base::FunctionRef<const Entry&, bool&> visit) {
  Search search{*this, box, std::max(above, retired_), visit};
  if (empty() || entries_.back().order <= search.above || !bounds_.meets(box.bounds())) return;
  if (entries_.size() - indexed_ > most_unindexed &&
      entries_[entries_.size() - most_unindexed].order > search.above) {
    index_all();
  }
  for (std::size_t index = entries_.size(); index-- > indexed_;) {
    if (entries_[index].order <= search.above) return;
    search.consider(entries_[index]);
  }
  for (const Tree& tree : trees_) search.descend(tree, tree.extents_of(box), 0, tree.members);
  if (grid_) search_grid(search);
  note_misses(search.misses);
}

void BoxLog::search_grid(Search& search) {
  const auto indexed = std::span<const Entry>(entries_).first(indexed_);
  const auto first = std::ranges::upper_bound(indexed, search.above, {}, &Entry::order);
  const std::span newer(first, indexed.end());
  if (RowGrid::cost_of(search.box) <= newer.size()) {
    return grid_->search(search.box, static_cast<std::uint32_t>(first - indexed.begin()),
                         search.done,
                         [&](std::uint32_t index) { search.visit(entries_[index], search.done); });
  }
  for (const Entry& entry : newer) {
    if (is_for_grid(entry)) search.consider(entry);
  }
}

}  // namespace pitchwise::check
