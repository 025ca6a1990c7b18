#include "observers/check/initialized_bytes.hpp"

namespace pitchwise::check {
namespace {

// Below this many runs, a contiguous box is cheaper to keep as a run than in the log of boxes.
constexpr std::size_t few_runs = 64;
// Beyond this many runs a kernel would call range_at() too often, so a bitmap replaces them.
constexpr std::size_t most_runs = 256;

}  // namespace

void InitializedBytes::add(const Box& box) {
  if (full_) return;
  constexpr std::size_t few_bytes = 512;
  if (bytes_ ? box.bytes() <= few_bytes : box.contiguous() && runs_.size() < few_runs)
    return add_rows(box);
  boxes_.add({box, ++added_});
  constexpr std::size_t always_kept = 4096;
  if (boxes_.entries().size() >
      always_kept + ((whole_.high - whole_.low) / 8 / sizeof(BoxLog::Entry))) {
    flatten();
  }
}

void InitializedBytes::add_all() {
  full_ = true;
  runs_.clear();
  bytes_ = nullptr;
  boxes_.retire(added_);
}

void InitializedBytes::add_rows(const Box& box) {
  for (std::size_t row = 0; row < box.rows * box.slices && !full_; ++row) {
    if (!bytes_) {
      add_run({box.row(row), box.row(row) + box.width});
      continue;
    }
    bytes_->add(box.row(row), box.width);
    if (bytes_->is_full()) add_all();
  }
}

void InitializedBytes::add_run(Bounds run) {
  auto next = runs_.lower_bound(run.low);
  if (next != runs_.end() && next->second <= run.low && next->first >= run.high) return;
  for (; next != runs_.end() && next->second <= run.high; next = runs_.erase(next)) {
    run.include({next->second, next->first});
  }
  runs_.emplace_hint(next, run.high, run.low);
  if (run.low <= whole_.low && run.high >= whole_.high) return add_all();
  limit_runs();
}

void InitializedBytes::remove(Bounds run) {
  flatten();
  if (std::exchange(full_, false)) runs_.emplace(whole_.high, whole_.low);
  if (bytes_) return bytes_->remove(run.low, run.high - run.low);
  for (auto next = runs_.upper_bound(run.low); next != runs_.end() && next->second < run.high;) {
    if (next->second < run.low) runs_.emplace_hint(next, run.low, next->second);
    if (next->first > run.high) {
      next->second = run.high;
      break;
    }
    next = runs_.erase(next);
  }
  limit_runs();
}

void InitializedBytes::limit_runs() {
  if (runs_.size() <= most_runs) return;
  bytes_ = std::make_shared<base::ByteMap>(whole_.low, whole_.high);
  for (const auto& [high, low] : std::exchange(runs_, {})) bytes_->add(low, high - low);
}

void InitializedBytes::flatten() {
  if (boxes_.empty()) return;
  const BoxLog boxes = std::exchange(boxes_, {});
  for (const BoxLog::Entry& entry : boxes.entries()) add_rows(entry.box);
}

bool InitializedBytes::touches(const Box& box) {
  if (full_) return true;
  for (auto run = runs_.upper_bound(box.start); run != runs_.end() && run->second < box.end();
       ++run) {
    if (overlaps(Box::of({run->second, run->first}), box)) return true;
  }
  bool found = false;
  boxes_.search(box, 0, [&](const BoxLog::Entry& /*entry*/, bool& done) { found = done = true; });
  for (std::size_t row = 0; bytes_ && !found && row < box.rows * box.slices; ++row) {
    found = bytes_->has_any(box.row(row), box.width);
  }
  return found;
}

bool InitializedBytes::surely_covers(const Box& box) {
  if (full_) return true;
  const auto run = runs_.lower_bound(box.end());
  if (run != runs_.end() && run->second <= box.start) return true;
  // Only the first is tried, since many may overlap it.
  bool found = false;
  boxes_.search(box, 0, [&](const BoxLog::Entry& entry, bool& done) {
    found = entry.box == box;
    done = true;
  });
  return found;
}

std::optional<Bounds> InitializedBytes::first_missing(Bounds range) {
  flatten();
  if (full_) return std::nullopt;
  if (bytes_) {
    range.low = bytes_->find(false, range.low, range.high);
    range.high = bytes_->find(true, range.low, range.high);
  } else {
    auto next = runs_.upper_bound(range.low);
    if (next != runs_.end() && next->second <= range.low) range.low = next++->first;
    if (next != runs_.end()) range.high = std::min(range.high, next->second);
  }
  return range.low < range.high ? std::optional(range) : std::nullopt;
}

base::ShadowRange InitializedBytes::range_at(Address address) {
  using enum base::ShadowRange::Kind;
  flatten();
  if (full_) return {written, whole_.low, whole_.high};
  if (bytes_) return {unwritten, whole_.low, whole_.high, bytes_};
  const auto next = runs_.upper_bound(address);
  if (next != runs_.end() && next->second <= address) return {written, next->second, next->first};
  return {unwritten, next == runs_.begin() ? whole_.low : std::prev(next)->first,
          next == runs_.end() ? whole_.high : next->second};
}

}  // namespace pitchwise::check
