#include "runtime/stream.hpp"

#include "runtime/executable.hpp"
#include "runtime/graph_memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/pool.hpp"

namespace pitchwise::runtime {

namespace {

// For Stream::throttle(). All runs of a prepared batch share its memory.
std::size_t weight_of(const BatchCopy& copies) {
  if (copies.blocks)
    return 1 + (std::max(copies.blocks->from.on_host.size(), copies.blocks->to.on_host.size()) / 8);
  return copies.prepared && *copies.prepared ? 1 : 1 + (copies.batch->regions.size() / 4);
}

}  // namespace

void enqueue(const Work& work, const std::shared_ptr<Queue>& queue) {
  const Submission submission{.node = work.site};
  if (work.kind == Work::Kind::record) work.event->record(queue, submission);
  if (work.kind == Work::Kind::wait) work.event->hold_up(*queue, submission);
  if (work.kind == Work::Kind::allocate) begin_graph_allocation(work.allocation, queue);
  if (work.kind == Work::Kind::free) free_at(work.allocation, end_of(queue));
  for (const Command& command : work.commands) queue->submit(Command(command), submission);
}

void Context::synchronize() const {
  const auto is_mine = [&](const Stream& stream) { return stream.context().get() == this; };
  forbid_during_captures(Status::capture_unsupported, "a stream of the device is being captured",
                         [&](const Capture& capture) {
                           return std::ranges::any_of(capture.streams,
                                                      [&](const auto& s) { return is_mine(*s); });
                         });
  await(device.backend().busy_streams.unfinished_work(is_mine));
  fault.check();
  device.trim_pools(api);
}

Stream::Stream(std::shared_ptr<Context> context, Kind kind, int priority,
               std::shared_ptr<Queue> queue)
    : context_(std::move(context)),
      kind_(kind),
      priority_(priority),
      queue_(queue ? std::move(queue) : backend().make_queue()) {
  if (!backend().is_observable()) return;
  static constinit std::uint64_t made = 0;
  queue_->tag = kind == Kind::legacy
                    ? Queue::Tag{Queue::Tag::Owner::legacy_stream, 0, 0, {}, context_->number}
                    : Queue::Tag{Queue::Tag::Owner::stream, ++made};
  if (backend().device_count > 1) queue_->tag.device = context_->device.ordinal();
}

void Stream::check_not_capturing() const {
  if (capturing())
    capture_state.invalidate(Status::capture_unsupported, "the stream is being captured");
}

void Stream::check_legacy_use() const {
  if (kind_ != Kind::legacy || !any_capture()) return;
  forbid_during_captures(
      Status::capture_implicit,
      "the legacy stream would have to wait for a blocking stream that is being captured",
      [&](const Capture& capture) { return involves_blocking_stream(capture, *context_); });
}

void Stream::prepare() {
  check_legacy_use();
  if (kind_ == Kind::legacy) follow_blocking_streams();
  if (kind_ == Kind::blocking) follow_legacy_stream();
  if (!listed_as_busy_) backend().busy_streams.add(*this);
}

void Stream::follow_blocking_streams() {
  for (const auto& listed : std::exchange(context_->ahead_of_legacy, {})) {
    const std::shared_ptr<Stream> other = listed.lock();
    if (!other) continue;
    other->is_ahead_of_legacy_ = false;
    const SyncPoint end = end_of(other->queue_);
    if (std::exchange(other->followed_by_legacy_, end.seqno) < end.seqno && !is_settled(end))
      follow(*queue_, end);
  }
}

void Stream::follow_legacy_stream() {
  if (context_->legacy) {
    const auto& legacy = context_->legacy->queue_;
    if (std::exchange(legacy_followed_, legacy->last()) < legacy->last()) {
      follow(*queue_, end_of(legacy));
    }
  }
  if (std::exchange(is_ahead_of_legacy_, true)) return;
  auto& ahead = context_->ahead_of_legacy;
  if (ahead.size() == ahead.capacity()) {
    std::erase_if(ahead, [](const auto& stream) { return stream.expired(); });
    ahead.reserve(2 * ahead.size());
  }
  ahead.push_back(weak_from_this());
}

void Stream::note_kernel() {
  last_kernel_ = queue_->last();
  backend().busy_streams.note_kernel();
}

// A host that outruns the device is held back, as by a real one; but never while the queue is
// blocked, since this host may be the one to release it.
// The weight tells how much memory a submission keeps, in commands.
void Stream::throttle(std::size_t weight) {
  constexpr std::size_t window = 4096;
  unthrottled_weight_ += weight;
  if (unthrottled_weight_ < window) return;
  unthrottled_weight_ = 0;
  const SyncPoint earlier{queue_, std::exchange(last_throttled_, queue_->last())};
  await({&earlier, 1}, WaitMode::until_stalled, Guarantee::none);
}

void Stream::submit(Command&& command, const Submission& submission) {
  if (capturing()) return capture_state.add(work_of(std::move(command)));
  prepare();
  const auto* copies = std::get_if<BatchCopy>(&command);
  const std::size_t weight = copies != nullptr ? weight_of(*copies) : 1;
  const bool is_kernel = std::holds_alternative<Launch>(command);
  queue_->submit(std::move(command), submission);
  if (is_kernel) note_kernel();
  throttle(weight);
}

void Stream::submit(Work work) {
  if (capturing()) return capture_state.add(std::move(work));
  prepare();
  enqueue(work, queue_);
  if (work.kind == Work::Kind::launch) note_kernel();
  throttle(1 + work.commands.size());
}

void Stream::launch(Executable& graph) {
  check_not_capturing();
  graph.check_contexts();
  graph.check_memory();
  prepare();
  graph.launch(queue_, backend());
  if (graph.has_kernels()) note_kernel();
  throttle(graph.size());
}

void Stream::run(Command&& command, Guarantee guarantee, Submission submission) {
  check_not_capturing();
  check_may_wait();
  prepare();
  submission.blocks = true;
  queue_->submit(std::move(command), submission);
  const SyncPoint point = end_of(queue_);
  await({&point, 1}, WaitMode::until_done, guarantee);
  context_->fault.check();
}

void Stream::record(const std::shared_ptr<Event>& event, bool external) {
  if (!capturing() || external) return submit(Work{.kind = Work::Kind::record, .event = event});
  capture_state.check_valid();
  event->capture_state = capture_state;
}

void Stream::wait(const std::shared_ptr<Event>& event, bool external) {
  if (!(capturing() && external)) {
    if (event->capture_state.capture) return join_capture(*this, event->capture_state);
    if (!event->point.queue && !event->shared) return;
    if (capturing()) {
      capture_state.invalidate(Status::capture_isolation,
                               "a capture cannot wait for an event that was recorded outside it");
    }
  }
  submit(Work{.kind = Work::Kind::wait, .event = event});
}

SyncPoint Stream::mark() {
  check_not_capturing();
  prepare();
  return end_of(queue_);
}

std::vector<SyncPoint> Stream::work_ahead() const {
  check_legacy_use();
  return backend().busy_streams.unfinished_work([&](const Stream& other) {
    return other.context_ == context_ && other.kind_ != Kind::non_blocking;
  });
}

bool Stream::query() {
  check_not_capturing();
  const SyncPoint end = end_of(queue_);
  const bool idle = kind_ == Kind::legacy ? poll(work_ahead()) : poll({&end, 1});
  context_->fault.check();
  return idle;
}

void Stream::synchronize() {
  check_not_capturing();
  const SyncPoint end = end_of(queue_);
  kind_ == Kind::legacy ? await(work_ahead()) : await({&end, 1});
  context_->fault.check();
  context_->device.trim_pools(context_->api);
}

}  // namespace pitchwise::runtime
