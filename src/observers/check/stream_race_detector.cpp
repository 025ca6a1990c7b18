#include "observers/check/stream_race_detector.hpp"

namespace pitchwise::check {
namespace {

// One access may race with any number of others, mostly from the same few calls.
constexpr std::size_t most_races_per_access = 64;

// Such an operation may be ordered after other work through memory alone, so all work that might
// have written its flags is analysed first.
bool reads_flags(const Operation& operation) { return !operation.flags.empty(); }

}  // namespace

void StreamRaceDetector::submit(QueueState& queue, const std::shared_ptr<Operation>& operation) {
  if (queue.unanalysed.empty() && is_ready(queue, *operation)) return analyse(queue, *operation);
  queue.unanalysed.push_back(operation);
  if (queue.unanalysed.size() > 1) return;
  busy_.emplace_hint(busy_.end(), operation->time,
                     std::static_pointer_cast<QueueState>(queue.shared_from_this()));
  park(queue);
}

void StreamRaceDetector::submit_for_host(const std::shared_ptr<Operation>& operation) {
  if (operation->kind == OpKind::plain) operation->seqno = ++host_->started;
  host_->unanalysed.push_back(operation);
  if (host_->unanalysed.size() == 1) advance(*host_);
  note_progress();
}

void StreamRaceDetector::add_host_edge(const Epoch& epoch) {
  checksums_.drop_up_to(*epoch.queue, epoch.seqno, true);
  add_tentative_host_edge(epoch);
}

std::shared_ptr<Operation> StreamRaceDetector::add_tentative_host_edge(const Epoch& epoch) {
  if (epoch.seqno <= epoch.queue->host_synced()) return nullptr;
  auto edge = std::make_shared<Operation>(
      Operation{.kind = OpKind::host_edge, .time = tick(), .epoch = epoch});
  submit_for_host(edge);
  return edge;
}

void StreamRaceDetector::kernel_entered(const Operation& launch, const AllocationShadow& shadow) {
  kernel_uses_.push_back({&launch, &shadow, tick()});
}

void StreamRaceDetector::has_run(Operation& operation) {
  operation.ran = tick();
  std::erase_if(kernel_uses_, [&](const KernelUse& use) { return use.launch == &operation; });
  wake(&operation, 0);
  drain();
}

void StreamRaceDetector::drain() {
  do {
    advance(*host_);
    wake(host_.get(), host_->unanalysed.empty() ? now_ : host_->unanalysed.front()->time);
  } while (resume_woken() || analyse_one_flag_reader());
  note_progress();
}

void StreamRaceDetector::park(QueueState& queue) {
  if (const auto obstacle = obstacle_to(queue, *queue.unanalysed.front())) {
    parked_.emplace(*obstacle, &queue);
  } else {
    flag_readers_.push_back(&queue);
  }
}

void StreamRaceDetector::wake(const void* obstacle, std::uint64_t passed) {
  for (auto next = parked_.lower_bound({obstacle, 0});
       next != parked_.end() && next->first.first == obstacle && next->first.second <= passed;
       next = parked_.erase(next)) {
    woken_.push_back(next->second);
  }
}

bool StreamRaceDetector::resume_woken() {
  const bool any = !woken_.empty();
  while (!woken_.empty()) {
    QueueState& queue = *woken_.front();
    woken_.pop_front();
    resume(queue, queue.unanalysed.front()->time);
  }
  return any;
}

// `listed_at` is the queue's key in `busy_`.
void StreamRaceDetector::resume(QueueState& queue, Time listed_at) {
  auto listing = busy_.extract(listed_at);
  advance(queue);
  if (queue.unanalysed.empty()) return;
  listing.key() = queue.unanalysed.front()->time;
  busy_.insert(std::move(listing));
  park(queue);
}

void StreamRaceDetector::note_progress() {
  Time oldest = host_->unanalysed.empty() ? now_ : host_->unanalysed.front()->time;
  checksums_.report_mismatches(host_->unanalysed.empty() ? now_ + 1 : oldest);
  if (!busy_.empty()) oldest = std::min(oldest, busy_.begin()->first);
  host_clock_.retire_up_to(oldest);
}

void StreamRaceDetector::advance(QueueState& queue) {
  while (!queue.unanalysed.empty() && is_ready(queue, *queue.unanalysed.front()))
    analyse_next(queue);
}

bool StreamRaceDetector::is_ready(const QueueState& queue, const Operation& operation) const {
  return !reads_flags(operation) && !obstacle_to(queue, operation);
}

auto StreamRaceDetector::obstacle_to(const QueueState& queue, const Operation& operation) const
    -> std::optional<Obstacle> {
  if (!host_->unanalysed.empty() && host_->unanalysed.front()->time < operation.time)
    return Obstacle{host_.get(), operation.time};
  const auto is_analysed = [](const Epoch& epoch) { return epoch.seqno <= epoch.queue->analysed; };
  if (operation.kind == OpKind::dependency || operation.kind == OpKind::host_edge) {
    if (operation.is_cancelled || is_analysed(operation.epoch)) return std::nullopt;
    return Obstacle{operation.epoch.queue.get(), operation.epoch.seqno};
  }
  if (operation.kind != OpKind::launch && operation.kind != OpKind::value_wait) return std::nullopt;
  if (operation.ran == 0) return Obstacle{&operation, 0};
  if (operation.kind == OpKind::launch) return std::nullopt;
  for (const StreamMemoryOps::Change* source : memory_ops_.sources_of(queue, operation)) {
    if (!is_analysed(source->epoch))
      return Obstacle{source->epoch.queue.get(), source->epoch.seqno};
  }
  return std::nullopt;
}

bool StreamRaceDetector::writes_flag_of(const Operation& writer, const Operation& reader) const {
  return std::ranges::any_of(writer.accesses, [&](const Access& access) {
    return writes(accessors_[access.accessor].type) &&
           std::ranges::any_of(reader.flags,
                               [&](const Access& flag) { return overlaps(flag.box, access.box); });
  });
}

// Analyses one operation that reads flags, preferring one whose flags no other candidate wrote. An
// operation is no candidate while a running kernel may have been what wrote its flags.
bool StreamRaceDetector::analyse_one_flag_reader() {
  std::vector<QueueState*> ready;
  for (QueueState* queue : flag_readers_) {
    const Operation& next = *queue->unanalysed.front();
    if (obstacle_to(*queue, next)) continue;
    const auto may_have_signalled = [&](const KernelUse& use) {
      return use.since < next.ran &&
             std::ranges::find(next.flags, use.shadow, &Access::shadow) != next.flags.end();
    };
    if (std::ranges::none_of(kernel_uses_, may_have_signalled) ||
        (next.kind == OpKind::value_wait && !memory_ops_.sources_of(*queue, next).empty())) {
      ready.push_back(queue);
    }
  }
  if (ready.empty()) return false;
  const auto unsignalled = std::ranges::find_if(ready, [&](QueueState* queue) {
    return std::ranges::none_of(ready, [&](QueueState* other) {
      return other != queue &&
             writes_flag_of(*other->unanalysed.front(), *queue->unanalysed.front());
    });
  });
  QueueState& chosen = unsignalled != ready.end() ? **unsignalled : *ready.front();
  std::erase(flag_readers_, &chosen);
  const Time listed_at = chosen.unanalysed.front()->time;
  analyse_next(chosen);
  resume(chosen, listed_at);
  return true;
}

void StreamRaceDetector::forget_clocks(QueueState& queue, std::vector<SequenceNumber> held_points) {
  std::vector<SequenceNumber> wanted = std::move(held_points);
  std::size_t looked_at = used_.size();
  const auto keep = [&](const Epoch& epoch) {
    ++looked_at;
    if (epoch.queue.get() == &queue) wanted.push_back(epoch.seqno);
  };
  for (const auto& operation : host_->unanalysed) keep(operation->epoch);
  for (const auto& other : busy()) {
    for (const auto& operation : other->unanalysed) keep(operation->epoch);
  }
  memory_ops_.for_each_source(keep);
  // Any write may turn out to have set a flag.
  for (const auto& used : used_) {
    const std::shared_ptr<AllocationShadow> shadow = used.lock();
    const AccessHistory* history = shadow ? shadow->histories.of(queue) : nullptr;
    if (history == nullptr) continue;
    for (const BoxLog::Entry& entry : history->writes.entries()) wanted.push_back(entry.order);
  }
  std::ranges::sort(wanted);
  queue.forget_clocks(std::min(queue.started, queue.analysed), wanted);
  queue.most_clocks =
      (2 * queue.clock_count()) + looked_at + wanted.size() + QueueState::few_clocks;
}

std::uint64_t StreamRaceDetector::finish() {
  checksums_.drop_all();
  kernel_uses_.clear();
  drain();
  // What is left is queued behind a kernel or a value wait that has not ended.
  std::uint64_t unchecked = 0;
  for (const auto& queue : busy()) {
    unchecked += static_cast<std::uint64_t>(std::ranges::count_if(
        queue->unanalysed, [](const auto& operation) { return operation->seqno != 0; }));
  }
  return unchecked;
}

void StreamRaceDetector::analyse_next(QueueState& queue) {
  const std::shared_ptr<Operation> operation = std::move(queue.unanalysed.front());
  queue.unanalysed.pop_front();
  analyse(queue, *operation);
}

void StreamRaceDetector::analyse(QueueState& queue, Operation& operation) {
  switch (operation.kind) {
    case OpKind::host_edge:
      if (!operation.is_cancelled) apply_host_edge(operation.epoch, operation.time);
      return;
    case OpKind::free:
      return analyse_free(queue, operation);
    case OpKind::dependency:
      if (operation.epoch.seqno > queue.last_preceding(*operation.epoch.queue, operation.time)) {
        queue.order_after(operation.seqno, operation.epoch);
      }
      break;
    case OpKind::value_wait:
      analyse_wait(queue, operation);
      break;
    case OpKind::value_write:
      memory_ops_.write_analysed(queue, operation);
      break;
    case OpKind::launch:
      if (reads_flags(operation)) order_after_writers(queue, operation);
      break;
    case OpKind::plain:
      break;
  }
  if (queue.host_time() > operation.time) checksums_.exempt(queue, operation);
  analyse_accesses(queue, operation, operation.accesses);
  analyse_accesses(queue, operation, operation.mapped_accesses);
  queue.analysed = operation.seqno;
  &queue == host_.get() ? apply_host_edge(queue.epoch(operation.seqno), operation.time)
                        : wake(static_cast<QueueOrder*>(&queue), queue.analysed);
}

void StreamRaceDetector::analyse_wait(QueueState& queue, Operation& wait) {
  const auto sources = memory_ops_.sources_of(queue, wait);
  for (const StreamMemoryOps::Change* source : sources) {
    queue.order_after(wait.seqno, source->epoch, source->submitted);
  }
  if (sources.empty()) order_after_writers(queue, wait);
  memory_ops_.wait_analysed(queue, wait);
}

// Orders an operation after all that the host had waited for when the operation ended. Some of
// those host edges may not be applied yet, because they are queued behind this kernel's own
// tentative edge, so the loop follows them directly.
void StreamRaceDetector::order_after_host(QueueState& queue, const Operation& operation) {
  queue.order_after(operation.seqno, {}, operation.ran);
  for (const auto& edge : host_->unanalysed) {
    if (edge->time > operation.ran) break;
    if (edge->kind != OpKind::host_edge || edge->is_cancelled) continue;
    const auto& [other, seqno] = edge->epoch;
    const SequenceNumber last = std::min(seqno, other->analysed);
    if (last > queue.last_preceding(*other, operation.time))
      queue.order_after(operation.seqno, {other, last});
  }
}

// Orders an operation after all that may have written its flags: any copy, fill or kernel that has
// started, and the host if it can reach them.
void StreamRaceDetector::order_after_writers(QueueState& queue, const Operation& operation) {
  for (const Access& flag : operation.flags) {
    if (flag.shadow->may_hold_outside_flags() || !operation.by_vendor_rules)
      order_after_host(queue, operation);
    for (AccessHistory& history : flag.shadow->histories.live()) {
      const SequenceNumber seen = queue.last_preceding(*history.queue, operation.time);
      SequenceNumber last = 0;
      Time submitted = 0;
      history.writes.search(flag.box, seen, [&](const BoxLog::Entry& entry, bool& /*done*/) {
        // sources_of() has already found that no value write ended this wait.
        if (operation.kind == OpKind::value_wait &&
            accessors_[entry.tag].type >= AccessType::assign)
          return;
        last = std::max(last, entry.order);
        submitted = std::max(submitted, entry.time);
      });
      last = std::min(last, static_cast<QueueState&>(*history.queue).started);
      if (last > seen) queue.order_after(operation.seqno, {history.queue, last}, submitted);
    }
  }
}

void StreamRaceDetector::analyse_accesses(QueueState& queue, const Operation& operation,
                                          std::span<const Access> all) {
  for (std::span<const Access> rest = all; !rest.empty();) {
    AllocationShadow& shadow = *rest.front().shadow;
    const auto other =
        std::ranges::find_if(rest, [&](const Access& access) { return access.shadow != &shadow; });
    const std::span accesses(rest.begin(), other);
    rest = rest.subspan(accesses.size());

    const ReportedAccess first{queue, operation.time, accesses.front().accessor,
                               accesses.front().box};
    const Epoch& made = shadow.made.epoch;
    if (shadow.freed) {
      reports_.use_after_free(shadow, first, *shadow.freed);
    } else if (made.queue && shadow.made.time < operation.time &&
               made.seqno > queue.last_preceding(*made.queue, operation.time)) {
      reports_.use_before_allocation(shadow, first);
    }
    if (!shadow.histories.was_ever_used()) note_used(shadow);
    const AccessHistories::Use use{queue, operation, accesses, accessors_};
    if (!shadow.physical) find_races(use);
    shadow.histories.add(use);
  }
}

void StreamRaceDetector::note_used(AllocationShadow& shadow) {
  if (used_.size() == used_.capacity()) {
    std::erase_if(used_, [](const auto& used) { return used.expired(); });
    used_.reserve(2 * used_.size());
  }
  used_.push_back(shadow.weak_from_this());
}

void StreamRaceDetector::find_races(const AccessHistories::Use& use) {
  AllocationShadow& shadow = *use.accesses.front().shadow;
  const Time time = use.operation.time;
  shadow.histories.for_each_rival(use, [&](AccessHistory& history) {
    const SequenceNumber seen = use.queue.last_preceding(*history.queue, time);
    for (const Access& access : use.accesses) {
      const AccessType type = accessors_[access.accessor].type;
      std::size_t races = 0;
      const auto compare = [&](const BoxLog::Entry& entry, bool& done) {
        if (!conflict(type, accessors_[entry.tag].type)) return;
        reports_.race(shadow, {*history.queue, entry.time, entry.tag, entry.box},
                      {use.queue, time, access.accessor, access.box}, time);
        done = ++races >= most_races_per_access;
      };
      history.writes.search(access.box, seen, compare);
      if (writes(type)) history.reads.search(access.box, seen, compare);
    }
  });
}

void StreamRaceDetector::analyse_free(QueueState& queue, const Operation& free) {
  AllocationShadow& shadow = *free.shadows.front();
  const LifetimeEvent& event = shadow.freed.emplace(
      LifetimeEvent{free.caller.site, free.time, &queue == host_.get() ? Epoch{} : queue.epoch(0)});
  for (AccessHistory& history : shadow.histories.live()) {
    const SequenceNumber seen = queue.last_preceding(*history.queue, free.time);
    for (const BoxLog* log : {&history.writes, &history.reads}) {
      for (const BoxLog::Entry& entry : log->entries()) {
        if (entry.order <= seen) continue;
        reports_.use_after_free(shadow, {*history.queue, entry.time, entry.tag, entry.box}, event);
      }
    }
  }
}

void StreamRaceDetector::apply_host_edge(const Epoch& epoch, Time time) {
  host_clock_.join(epoch, time, [&](QueueOrder& queue) { checksums_.host_synced(queue, time); });
}

}  // namespace pitchwise::check
