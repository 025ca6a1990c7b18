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
  queue.unanalysed.push_back(operation);
  if (queue.unanalysed.size() > 1) return;
  advance(queue);
  if (!queue.unanalysed.empty()) {
    busy_.push_back(std::static_pointer_cast<QueueState>(queue.shared_from_this()));
  }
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
  drain();
}

void StreamRaceDetector::drain() {
  for (bool moved = true; moved;) {
    moved = advance(*host_);
    for (const auto& queue : busy_) moved |= advance(*queue);
    moved = moved || analyse_one_flag_reader();
    std::erase_if(busy_, [](const auto& queue) { return queue->unanalysed.empty(); });
  }
  note_progress();
}

void StreamRaceDetector::note_progress() {
  Time oldest = host_->unanalysed.empty() ? now_ : host_->unanalysed.front()->time;
  checksums_.report_mismatches(host_->unanalysed.empty() ? now_ + 1 : oldest);
  for (const auto& queue : busy_) oldest = std::min(oldest, queue->unanalysed.front()->time);
  host_clock_.retire_up_to(oldest);
}

bool StreamRaceDetector::advance(QueueState& queue) {
  bool moved = false;
  for (; !queue.unanalysed.empty(); moved = true) {
    const Operation& next = *queue.unanalysed.front();
    if (reads_flags(next) || !is_ready(queue, next)) break;
    analyse_next(queue);
  }
  return moved;
}

bool StreamRaceDetector::is_ready(const QueueState& queue, const Operation& operation) const {
  if (!host_->unanalysed.empty() && host_->unanalysed.front()->time < operation.time) return false;
  switch (operation.kind) {
    case OpKind::dependency:
    case OpKind::host_edge:
      return operation.is_cancelled || operation.epoch.seqno <= operation.epoch.queue->analysed;
    case OpKind::launch:
      return operation.ran != 0;
    case OpKind::value_wait:
      return operation.ran != 0 &&
             std::ranges::all_of(memory_ops_.sources_of(queue, operation), [](const auto& source) {
               return source.epoch.seqno <= source.epoch.queue->analysed;
             });
    default:
      return true;
  }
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
  for (const auto& queue : busy_) {
    if (queue->unanalysed.empty()) continue;
    const Operation& next = *queue->unanalysed.front();
    if (!reads_flags(next) || !is_ready(*queue, next)) continue;
    const bool has_known_writer =
        next.kind == OpKind::value_wait && !memory_ops_.sources_of(*queue, next).empty();
    const auto may_have_signalled = [&](const KernelUse& use) {
      return use.since < next.ran &&
             std::ranges::find(next.flags, use.shadow, &Access::shadow) != next.flags.end();
    };
    if (has_known_writer || std::ranges::none_of(kernel_uses_, may_have_signalled)) {
      ready.push_back(queue.get());
    }
  }
  if (ready.empty()) return false;
  const auto unsignalled = std::ranges::find_if(ready, [&](QueueState* queue) {
    return std::ranges::none_of(ready, [&](QueueState* other) {
      return other != queue &&
             writes_flag_of(*other->unanalysed.front(), *queue->unanalysed.front());
    });
  });
  analyse_next(unsignalled != ready.end() ? **unsignalled : *ready.front());
  return true;
}

std::uint64_t StreamRaceDetector::finish() {
  checksums_.drop_all();
  kernel_uses_.clear();
  drain();
  // What is left is queued behind a kernel or a value wait that has not ended.
  std::uint64_t unchecked = 0;
  for (const auto& queue : busy_) {
    unchecked += static_cast<std::uint64_t>(std::ranges::count_if(
        queue->unanalysed, [](const auto& operation) { return operation->seqno != 0; }));
  }
  return unchecked;
}

void StreamRaceDetector::analyse_next(QueueState& queue) {
  const std::shared_ptr<Operation> operation = std::move(queue.unanalysed.front());
  queue.unanalysed.pop_front();
  switch (operation->kind) {
    case OpKind::host_edge:
      if (!operation->is_cancelled) apply_host_edge(operation->epoch, operation->time);
      return;
    case OpKind::free:
      return analyse_free(queue, *operation);
    case OpKind::dependency:
      if (operation->epoch.seqno > queue.last_preceding(*operation->epoch.queue, operation->time)) {
        queue.order_after(operation->seqno, operation->epoch);
      }
      break;
    case OpKind::value_wait:
      analyse_wait(queue, *operation);
      break;
    case OpKind::value_write:
      memory_ops_.write_analysed(queue, *operation);
      break;
    case OpKind::launch:
      if (reads_flags(*operation)) order_after_writers(queue, *operation);
      break;
    case OpKind::plain:
      break;
  }
  if (queue.host_time() > operation->time) checksums_.exempt(queue, *operation);
  analyse_accesses(queue, *operation);
  queue.analysed = operation->seqno;
  if (&queue == host_.get()) apply_host_edge(queue.epoch(operation->seqno), operation->time);
}

void StreamRaceDetector::analyse_wait(QueueState& queue, Operation& wait) {
  const std::vector<StreamMemoryOps::Change> sources = memory_ops_.sources_of(queue, wait);
  for (const StreamMemoryOps::Change& source : sources) {
    queue.order_after(wait.seqno, source.epoch, source.submitted);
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
    if (flag.shadow->is_host_visible() || !operation.by_vendor_rules)
      order_after_host(queue, operation);
    for (AccessHistory& history : flag.shadow->live_histories()) {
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

void StreamRaceDetector::analyse_accesses(QueueState& queue, const Operation& operation) {
  for (std::span<const Access> rest = operation.accesses; !rest.empty();) {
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
    find_races(queue, operation, accesses);
    AccessHistory& history = shadow.history_of(queue);
    for (const Access& access : accesses) {
      (writes(accessors_[access.accessor].type) ? history.writes : history.reads)
          .add({access.box, operation.seqno, access.accessor, operation.time});
    }
  }
}

void StreamRaceDetector::find_races(QueueState& queue, const Operation& operation,
                                    std::span<const Access> accesses) {
  AllocationShadow& shadow = *accesses.front().shadow;
  for (AccessHistory& history : shadow.live_histories()) {
    if (history.queue.get() == &queue || (history.reads.empty() && history.writes.empty()))
      continue;
    const SequenceNumber seen = queue.last_preceding(*history.queue, operation.time);
    for (const Access& access : accesses) {
      const AccessType type = accessors_[access.accessor].type;
      std::size_t races = 0;
      const auto compare = [&](const BoxLog::Entry& entry, bool& done) {
        if (!conflict(type, accessors_[entry.tag].type)) return;
        reports_.race(shadow, {*history.queue, entry.time, entry.tag, entry.box},
                      {queue, operation.time, access.accessor, access.box}, operation.time);
        done = ++races >= most_races_per_access;
      };
      history.writes.search(access.box, seen, compare);
      if (writes(type)) history.reads.search(access.box, seen, compare);
    }
  }
}

void StreamRaceDetector::analyse_free(QueueState& queue, const Operation& free) {
  AllocationShadow& shadow = *free.shadows.front();
  const LifetimeEvent& event = shadow.freed.emplace(
      LifetimeEvent{free.caller.site, free.time, &queue == host_.get() ? Epoch{} : queue.epoch(0)});
  for (AccessHistory& history : shadow.live_histories()) {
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
