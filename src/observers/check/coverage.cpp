#include "observers/check/coverage.hpp"

namespace pitchwise::check {

void Coverage::add(const Box& box) {
  if (full_) return;
  // While there are few runs, these cost less than boxes do.
  constexpr std::size_t few_runs = 64;
  if (box.contiguous() && runs_.size() < few_runs) return add_run(box.bounds());
  boxes_.add({box, ++added_});
  constexpr std::size_t always_kept = 4096;
  if (boxes_.entries().size() >
      always_kept + ((whole_.high - whole_.low) / sizeof(BoxLog::Entry))) {
    flatten();
  }
}

void Coverage::add_all() {
  full_ = true;
  runs_.clear();
  boxes_.retire(added_);
}

void Coverage::add_run(Bounds run) {
  if (full_) return;
  auto next = runs_.lower_bound(run.low);
  if (next != runs_.end() && next->second <= run.low && next->first >= run.high) return;
  for (; next != runs_.end() && next->second <= run.high; next = runs_.erase(next)) {
    run.include({next->second, next->first});
  }
  runs_.emplace_hint(next, run.high, run.low);
  if (run.low <= whole_.low && run.high >= whole_.high) add_all();
}

void Coverage::flatten() {
  const BoxLog boxes = std::exchange(boxes_, {});
  for (const BoxLog::Entry& entry : boxes.entries()) {
    const Box& box = entry.box;
    for (std::size_t row = 0; row < box.rows * box.slices; ++row) {
      add_run({box.row(row), box.row(row) + box.width});
    }
  }
}

bool Coverage::touches(const Box& box) {
  if (full_) return true;
  for (auto run = runs_.upper_bound(box.start); run != runs_.end() && run->second < box.end();
       ++run) {
    if (overlaps(Box::of({run->second, run->first}), box)) return true;
  }
  bool found = false;
  boxes_.search(box, 0, [&](const BoxLog::Entry& /*entry*/, bool& done) { found = done = true; });
  return found;
}

base::Territory Coverage::territory_at(Address address) {
  using Kind = base::Territory::Kind;
  flatten();
  if (full_) return {Kind::written, whole_.low, whole_.high};
  const auto next = runs_.upper_bound(address);
  if (next != runs_.end() && next->second <= address)
    return {Kind::written, next->second, next->first};
  return {Kind::unwritten, next == runs_.begin() ? whole_.low : std::prev(next)->first,
          next == runs_.end() ? whole_.high : next->second};
}

}  // namespace pitchwise::check
