#include "observers/check/host_accesses.hpp"

#include "base/pages.hpp"
#include "observers/check/guardable_range.hpp"

namespace pitchwise::check {
namespace {

// Whether the host's accesses are atomic cannot be seen, so they are taken to be where the device's
// are meant for that. An atomic update is meant for it only with the scope of the system.
bool is_shared_with_host(const Accessor& accessor) {
  const std::string_view opcode =
      std::string_view(accessor.instruction).substr(0, accessor.instruction.find(' '));
  if (opcode.starts_with("atom") || opcode.starts_with("red"))
    return opcode.find(".sys") != std::string_view::npos;
  return synchronises(accessor.type);
}

// Gathers the pages of boxes into few claims.
class PageRuns {
 public:
  void add(const Access& access, Guard guard) {
    if (!access.shadow->pages) return;
    const Box& box = access.box;
    const std::size_t page = base::page_size();
    std::vector<Bounds>& runs = runs_[{access.shadow, guard}];
    const auto add_run = [&](Address low, Address high) {
      const Bounds run{low / page * page, base::round_up(high, page)};
      if (runs.empty() || !join(runs.back(), run)) runs.push_back(run);
    };
    if (box.slices == 1 && box.pitch < box.width + page) return add_run(box.start, box.end());
    for (std::size_t row = 0; row < box.rows * box.slices; ++row)
      add_run(box.row(row), box.row(row) + box.width);
  }

  std::vector<PageClaim> claim() {
    std::vector<PageClaim> claims;
    for (auto& [key, runs] : runs_) {
      std::ranges::sort(runs, {}, &Bounds::low);
      for (auto next = runs.begin(); next != runs.end();) {
        Bounds run = *next;
        while (next != runs.end() && join(run, *next)) ++next;
        claims.emplace_back(key.first->pages, run, key.second);
      }
    }
    return claims;
  }

 private:
  static bool join(Bounds& run, Bounds other) {
    if (other.low > run.high || other.high < run.low) return false;
    run.include(other);
    return true;
  }

  std::map<std::pair<AllocationShadow*, Guard>, std::vector<Bounds>> runs_;
};

bool is_wholly_guardable(const Access& access) {
  const AllocationShadow& shadow = *access.shadow;
  return shadow.pages && shadow.pages->bounds().low <= access.box.start &&
         access.box.end() <= shadow.pages->bounds().high;
}

}  // namespace

void HostAccesses::allocated(const runtime::Allocation& allocation, AllocationShadow& shadow,
                             GuardedPages::Listener& listener) {
  if (runtime::is_budgeted(allocation.kind) || runtime::InternalUse::is_active()) return;
  shadow.is_watched = true;
  ++watched_;
  backend_ = &allocation.device->backend();
  const Bounds range = guardable_range(allocation);
  if (range.low < range.high) shadow.pages = std::make_shared<GuardedPages>(range, listener);
}

void HostAccesses::released(AllocationShadow& shadow) {
  if (std::exchange(shadow.is_watched, false)) --watched_;
  if (shadow.pages) std::exchange(shadow.pages, nullptr)->end();
}

std::vector<PageClaim> HostAccesses::open(const Operation& operation) const {
  if (!watches_memory()) return {};
  PageRuns runs;
  // Copies may read the gaps between rows too.
  for (const Access& access : operation.accesses)
    runs.add({access.shadow, Box::of(access.box.bounds()), access.accessor}, Guard::open);
  return runs.claim();
}

void HostAccesses::kernel_starting() {
  ++kernels_;
  if (!guarded_.empty()) suspend(true);
}

void HostAccesses::suspend(bool is_suspended) {
  is_suspended_ = is_suspended;
  GuardedPages::suspend(is_suspended);
}

void HostAccesses::guard(QueueState& queue, const Operation& operation) {
  if (!watches_memory() || operation.blocks || operation.seqno <= queue.host_synced()) return;
  const bool is_first = guarded_.empty();
  Unawaited* unawaited = nullptr;
  PageRuns runs;
  for (const Access& access : operation.accesses) {
    const Accessor& accessor = accessors_[access.accessor];
    if (!access.shadow->is_watched || is_shared_with_host(accessor)) continue;
    runs.add(access, writes(accessor.type) ? Guard::all_accesses : Guard::writes);
    if (unawaited == nullptr) unawaited = &guarded_[queue.shared_from_this()];
    (writes(accessor.type) ? unawaited->writes : unawaited->reads)
        .add({access.box, operation.seqno, access.accessor, operation.time});
    if (!is_wholly_guardable(access)) {
      log_.note_gap(
          "the host's accesses were not watched where registered memory shares a page with other "
          "data; register whole pages");
    }
  }
  if (unawaited == nullptr) return;
  // Until update(), since another kernel may be running, or this one may have signalled the host.
  if (is_first) suspend(true);
  GuardedPages::catch_faults();
  unawaited->commands.push_back({operation.seqno, runs.claim()});
}

void HostAccesses::update(bool are_host_edges_applied) {
  if (guarded_.empty()) return;
  for (auto entry = guarded_.begin(); entry != guarded_.end();) {
    const SequenceNumber awaited = entry->first->host_synced();
    auto& [commands, read, written] = entry->second;
    read.retire(awaited);
    written.retire(awaited);
    while (!commands.empty() && commands.front().seqno <= awaited) commands.pop_front();
    entry = commands.empty() ? guarded_.erase(entry) : std::next(entry);
  }
  suspend(kernels_ > 0 || !are_host_edges_applied);
}

void HostAccesses::note_gaps(bool is_work_running) {
  if (is_work_running || (is_suspended_ && !guarded_.empty()))
    log_.note_gap("the host's accesses were not watched while a kernel kept running");
  if (GuardedPages::has_lapsed())
    log_.note_gap("the host's accesses were not all watched: too many lay close to busy memory");
}

std::optional<ReportedAccess> HostAccesses::find_race(Address address, bool is_write) {
  std::optional<ReportedAccess> race;
  if (is_suspended_) return race;
  for (auto& [queue, unawaited] : guarded_) {
    const auto take = [&, &order = *queue](const BoxLog::Entry& entry, bool& done) {
      race.emplace(ReportedAccess{order, entry.time, entry.tag, entry.box});
      done = true;
    };
    unawaited.writes.search({address, 1}, queue->host_synced(), take);
    if (is_write && !race) unawaited.reads.search({address, 1}, queue->host_synced(), take);
    if (race) break;
  }
  return race;
}

}  // namespace pitchwise::check
