#include "observers/trace/tracer.hpp"

#include <fmt/format.h>

#include "observers/sites/sites.hpp"

namespace pitchwise::trace {
namespace {

using observers::json_string;
using runtime::ApiCall;
using runtime::SequenceNumber;

constexpr std::size_t most_slice_starts = std::size_t{1} << 16;

// When this thread's calls began. They nest if a host function makes one.
constinit thread_local std::array<Nanoseconds, 8> call_starts{};
constinit thread_local std::size_t depth = 0;

}  // namespace

void Tracer::flush() {
  const std::scoped_lock lock(mutex_);
  timeline_.flush();
}

const std::string& Tracer::details_of(runtime::CallSite site) {
  const auto [entry, fresh] = sites_.try_emplace(site);
  if (fresh && site != 0) {
    entry->second = fmt::format(R"(,"call":{})", json_string(observers::call_at(site)));
    const std::vector<observers::Frame> stack = observers::stack_at(site);
    if (!stack.empty())
      entry->second += fmt::format(R"(,"source":{})", json_string(show(own_frame(stack))));
  }
  return entry->second;
}

void Tracer::entered(ApiCall& call) {
  if (call.site == 0) call.site = observers::capture_site(call);
  {
    // Finding a source line is slow, and should not count as the call's time.
    const std::scoped_lock lock(mutex_);
    details_of(call.site);
  }
  call_starts[depth++ % call_starts.size()] = now();
}

void Tracer::left(const ApiCall& call) {
  const Nanoseconds end = now();
  const std::scoped_lock lock(mutex_);
  timeline_.slice({timeline_.thread_track(), call_starts[--depth % call_starts.size()]}, end,
                  call.name, details_of(call.site));
}

void Tracer::submitted(runtime::Queue& queue, SequenceNumber seqno, const runtime::Command& command,
                       const runtime::Submission& submission) {
  Slice slice = slice_of(command);
  const std::scoped_lock lock(mutex_);
  QueueTrack& state = tracks_[&queue];
  if (seqno == 1) state = {};
  if (slice.name.empty()) return;
  if (state.track == 0) state.track = timeline_.add_track(name_of(queue.tag));
  const ApiCall* call = runtime::current_call();
  if (call != nullptr)
    slice.details += details_of(submission.node != 0 ? submission.node : call->site);
  state.queued.push_back(
      {seqno, std::move(slice), {call != nullptr ? timeline_.thread_track() : 0, now()}});
}

void Tracer::finished(std::span<const runtime::SyncPoint> /*points*/) { flush(); }

std::optional<Tracer::Queued> Tracer::take(const runtime::Queue& queue, SequenceNumber seqno) {
  std::deque<Queued>& queued = tracks_[&queue].queued;
  if (queued.empty() || queued.front().seqno != seqno) return std::nullopt;
  Queued first = std::move(queued.front());
  queued.pop_front();
  return first;
}

// Draws the arrows and the wait that lead to a command, and returns where its slice starts.
TrackPoint Tracer::begin(QueueTrack& state, const Queued& queued, const runtime::Command& command) {
  const TrackPoint start{state.track, now()};
  if (queued.submission.track != 0) timeline_.arrow(queued.submission, start, "submit");
  if (const auto* after = std::get_if<runtime::Dependency>(&command)) {
    const QueueTrack& other = tracks_[after->point.queue.get()];
    const auto later =
        std::ranges::upper_bound(other.slice_starts, after->point.seqno, {}, &SliceStart::seqno);
    if (later != other.slice_starts.begin()) {
      timeline_.arrow({other.track, std::prev(later)->start}, start, "dependency");
    }
  } else if (const auto* wait = std::get_if<runtime::WaitValue>(&command)) {
    timeline_.slice({state.track, std::max(state.idle_since, queued.submission.time)},
                    start.time - 1, "value wait", queued.slice.details);
    const auto write = writes_.find(wait->word.address);
    if (write != writes_.end()) timeline_.arrow(write->second, start, "value");
  } else if (const auto* write = std::get_if<runtime::WriteValue>(&command)) {
    writes_[write->word.address] = start;
  }
  state.slice_starts.push_back({queued.seqno, start.time});
  if (state.slice_starts.size() > most_slice_starts) state.slice_starts.pop_front();
  return start;
}

void Tracer::run(runtime::Queue& queue, SequenceNumber seqno, const runtime::Command& command,
                 Execute execute) {
  std::unique_lock lock(mutex_);
  std::optional<Queued> queued = take(queue, seqno);
  if (!queued) {
    lock.unlock();
    return execute(nullptr);
  }
  QueueTrack& state = tracks_[&queue];
  const TrackPoint start = begin(state, *queued, command);
  lock.unlock();

  const Nanoseconds began = now();
  std::exception_ptr failure;
  try {
    execute(nullptr);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  const Nanoseconds end = std::max(now(), began + 1);

  Slice& slice = queued->slice;
  if (failure) {
    slice.details += R"(,"failed":true)";
  } else if (slice.bytes != 0) {
    slice.details +=
        fmt::format(R"(,"bytes":{},"GB/s":{:.3g})", slice.bytes,
                    static_cast<double>(slice.bytes) / static_cast<double>(end - began));
  }
  lock.lock();
  timeline_.slice(start, end, slice.name, slice.details);
  state.idle_since = end;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pitchwise::trace
