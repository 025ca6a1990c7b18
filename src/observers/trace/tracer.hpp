// The observer that draws a timeline: calls on their threads' tracks, commands on their streams'.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "observers/trace/slice.hpp"
#include "observers/trace/timeline.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::trace {

class Tracer final : public runtime::Observer {
 public:
  /// Its journal goes into this folder.
  explicit Tracer(const std::string& folder) : timeline_(folder) {}

  void flush();

  void entered(runtime::ApiCall& call) override;
  void left(const runtime::ApiCall& call) override;
  void submitted(runtime::Queue& queue, runtime::SequenceNumber seqno,
                 const runtime::Command& command, const runtime::Submission& submission) override;
  void finished(std::span<const runtime::SyncPoint> points) override;
  void run(runtime::Queue& queue, runtime::SequenceNumber seqno, const runtime::Command& command,
           Execute execute) override;

 private:
  struct Queued {
    runtime::SequenceNumber seqno;
    Slice slice;
    /// A point inside the call that submitted the command.
    TrackPoint submission;
  };
  struct SliceStart {
    runtime::SequenceNumber seqno;
    Nanoseconds start;
  };
  struct QueueTrack {
    std::uint32_t track = 0;
    std::deque<Queued> queued;
    /// Of the latest commands, since a dependency's arrow may yet start at one of them.
    std::deque<SliceStart> slice_starts;
    Nanoseconds idle_since = 0;
  };

  const std::string& details_of(runtime::CallSite site);
  std::optional<Queued> take(const runtime::Queue& queue, runtime::SequenceNumber seqno);
  TrackPoint begin(QueueTrack& state, const Queued& queued, const runtime::Command& command);

  std::mutex mutex_;
  Timeline timeline_;
  /// Entries are never erased. A new queue at the same address resets the entry.
  std::map<const runtime::Queue*, QueueTrack> tracks_;
  std::map<runtime::CallSite, std::string> sites_;
  /// The last value write to each word.
  std::map<plan::Address, TrackPoint> writes_;
};

}  // namespace pitchwise::trace
