// Writing the trace-event format, one event on each line of a journal.
#pragma once

#include <cstdint>

#include "observers/journal.hpp"

namespace pitchwise::trace {

/// By a clock that all processes share.
using Nanoseconds = std::int64_t;
Nanoseconds now();

/// A time on a track: where a slice starts, or an arrow starts or ends.
struct TrackPoint {
  std::uint32_t track = 0;
  Nanoseconds time = 0;
};

class Timeline {
 public:
  explicit Timeline(const std::string& folder);

  /// Adds a track that belongs to no thread, as a stream's.
  std::uint32_t add_track(std::string_view name);
  /// The calling thread's track.
  std::uint32_t thread_track();

  /// `details` are as in Slice.
  void slice(TrackPoint start, Nanoseconds end, std::string_view name,
             std::string_view details = {});
  void arrow(TrackPoint from, TrackPoint to, const char* name);

  /// What has not been flushed is lost in a crash.
  void flush();

 private:
  void name_track(std::uint32_t track, std::string_view name);
  void end_event();

  observers::Journal journal_;
  std::string lines_;
  int process_;
  /// Above every thread id, since threads' tracks are numbered by those.
  std::uint32_t next_track_ = 1U << 24;
  std::uint64_t next_arrow_;
  bool has_named_process_ = false;
};

}  // namespace pitchwise::trace
