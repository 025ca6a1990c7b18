#include "runtime/stream.hpp"

#include "runtime/executable.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::runtime {
namespace {

// Spares programs without kernels a look at all busy streams for each free.
constinit bool any_kernel = false;

}  // namespace

// The streams that may have work outstanding, so that idle ones cost nothing however many they are.
class BusyStreams {
 public:
  static void add(Stream& stream) {
    if (stream.listed_as_busy_) return;
    if (instance().streams_.size() >= instance().sweep_at_) swept();
    instance().streams_.push_back(stream.shared_from_this());
    stream.listed_as_busy_ = true;
  }

  static const std::vector<std::shared_ptr<Stream>>& swept() {
    auto& streams = instance().streams_;
    std::erase_if(streams, [](const auto& stream) {
      stream->listed_as_busy_ = !is_settled(end_of(stream->queue_)) || stream->queue_->failed();
      return !stream->listed_as_busy_;
    });
    instance().sweep_at_ = (2 * streams.size()) + 64;
    return streams;
  }

  // They are kept, as dropping them could run the user's destructors.
  static void disown() {
    BusyStreams& all = instance();
    all.inherited_.insert(all.inherited_.end(), all.streams_.begin(), all.streams_.end());
    all.streams_.clear();
  }

 private:
  static BusyStreams& instance() {
    static auto* const only = new BusyStreams;
    return *only;
  }

  std::vector<std::shared_ptr<Stream>> streams_;
  std::vector<std::shared_ptr<Stream>> inherited_;
  std::size_t sweep_at_ = 64;
};

std::vector<Point> unfinished_work(const std::function<bool(const Stream&)>& chosen) {
  std::vector<Point> points;
  for (const auto& stream : BusyStreams::swept()) {
    if (!chosen || chosen(*stream)) points.push_back(end_of(stream->queue_));
  }
  return points;
}

void keep_for_kernels(const Hold& hold) {
  if (!any_kernel) return;
  for (const auto& stream : BusyStreams::swept()) {
    if (!stream->queue_->reached(stream->last_kernel_)) stream->queue_->submit(Keep{hold});
  }
}

void disown_unfinished_work() { BusyStreams::disown(); }

void enqueue(const Work& work, const std::shared_ptr<Queue>& queue) {
  Visit::Notes* notes = Visit::notes();
  if (notes != nullptr) notes->node = work.site;
  if (work.kind == Work::Kind::record) work.event->record(queue);
  if (work.kind == Work::Kind::wait) follow(*queue, work.event->point);
  for (const Command& command : work.commands) queue->submit(Command(command));
  if (notes != nullptr) notes->node = 0;
}

void Context::synchronize() const {
  const auto is_mine = [&](const Stream& stream) { return stream.context().get() == this; };
  forbid_during_captures(Status::capture_unsupported, "a stream of the device is being captured",
                         [&](const Capture& capture) {
                           return std::ranges::any_of(capture.streams,
                                                      [&](const auto& s) { return is_mine(*s); });
                         });
  await(unfinished_work(is_mine));
  fault.check();
  device.trim_pools();
}

Stream::Stream(std::shared_ptr<Context> context, Kind kind, int priority,
               std::shared_ptr<Queue> queue)
    : context_(std::move(context)),
      kind_(kind),
      priority_(priority),
      queue_(queue ? std::move(queue) : context_->device.backend().make_queue()) {
  static constinit std::uint64_t made = 0;
  queue_->tag = kind == Kind::legacy ? Queue::Tag{Queue::Tag::Owner::legacy_stream, 0, 0}
                                     : Queue::Tag{Queue::Tag::Owner::stream, ++made};
}

void Stream::check_not_capturing() const {
  if (capturing()) place.spoil(Status::capture_unsupported, "the stream is being captured");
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
  if (kind_ == Kind::legacy) {
    for (const auto& other : BusyStreams::swept()) {
      if (other->kind_ != Kind::blocking || other->context_ != context_) continue;
      const Ticket last = other->queue_->last();
      if (std::exchange(other->followed_by_legacy_, last) < last) {
        follow(*queue_, {other->queue_, last});
      }
    }
  } else if (kind_ == Kind::blocking && context_->legacy) {
    const auto& legacy = context_->legacy->queue_;
    if (std::exchange(legacy_followed_, legacy->last()) < legacy->last()) {
      follow(*queue_, end_of(legacy));
    }
  }
  BusyStreams::add(*this);
}

void Stream::note_kernel() {
  last_kernel_ = queue_->last();
  any_kernel = true;
}

// A host that outruns the device is held back, as by a real one; but never while the queue is
// blocked, since this host may be the one to release it.
// The weight tells how much memory a submission keeps, in commands.
void Stream::pace(std::size_t weight) {
  constexpr std::size_t window = 4096;
  unpaced_weight_ += weight;
  if (unpaced_weight_ < window) return;
  unpaced_weight_ = 0;
  const Point earlier{queue_, std::exchange(last_paced_, queue_->last())};
  await({&earlier, 1}, Patience::while_moving, Promise::none);
}

void Stream::submit(Command&& command) {
  if (capturing()) return place.add(work_of(std::move(command)));
  prepare();
  const auto* copies = std::get_if<Copies>(&command);
  const std::size_t weight = copies != nullptr ? 1 + (copies->batch->regions.size() / 4) : 1;
  const bool is_kernel = std::holds_alternative<Launch>(command);
  queue_->submit(std::move(command));
  if (is_kernel) note_kernel();
  pace(weight);
}

void Stream::submit(Work work) {
  if (capturing()) return place.add(std::move(work));
  prepare();
  enqueue(work, queue_);
  if (work.kind == Work::Kind::launch) note_kernel();
  pace(1 + work.commands.size());
}

void Stream::launch(Executable& graph) {
  check_not_capturing();
  graph.check_contexts();
  prepare();
  graph.launch(queue_, context_->device.backend());
  if (graph.has_kernels()) note_kernel();
  pace(graph.size());
}

void Stream::run(Command&& command, Promise promise) {
  check_not_capturing();
  check_may_wait();
  prepare();
  if (Visit::Notes* notes = Visit::notes()) notes->blocks = true;
  const Point point{queue_, queue_->submit(std::move(command))};
  await({&point, 1}, Patience::unlimited, promise);
  context_->fault.check();
}

void Stream::record(const std::shared_ptr<Event>& event, bool external) {
  if (!capturing() || external) return submit(Work{.kind = Work::Kind::record, .event = event});
  place.check_valid();
  event->place = place;
}

void Stream::wait(const std::shared_ptr<Event>& event, bool external) {
  if (!(capturing() && external)) {
    if (event->place.capture) return join_capture(*this, event->place);
    if (!event->point.queue) return;
    if (capturing()) {
      place.spoil(Status::capture_isolation,
                  "a capture cannot wait for an event that was recorded outside it");
    }
  }
  submit(Work{.kind = Work::Kind::wait, .event = event});
}

Point Stream::mark() {
  check_not_capturing();
  prepare();
  return end_of(queue_);
}

std::vector<Point> Stream::work_ahead() const {
  check_legacy_use();
  return unfinished_work([&](const Stream& other) {
    return other.context_ == context_ && other.kind_ != Kind::non_blocking;
  });
}

bool Stream::query() {
  check_not_capturing();
  const Point end = end_of(queue_);
  const bool idle = kind_ == Kind::legacy ? poll(work_ahead()) : poll({&end, 1});
  context_->fault.check();
  return idle;
}

void Stream::synchronize() {
  check_not_capturing();
  const Point end = end_of(queue_);
  kind_ == Kind::legacy ? await(work_ahead()) : await({&end, 1});
  context_->fault.check();
  context_->device.trim_pools();
}

}  // namespace pitchwise::runtime
