// Stream capture, by CUDA's rules: work goes to a graph, and events become its edges.
#pragma once

#include <thread>

#include "runtime/graph.hpp"
#include "runtime/status.hpp"

namespace pitchwise::runtime {

struct Context;
class Stream;

/// Which threads a capture bars from calls that could synchronise. The vendors' numbers.
enum class CaptureMode : std::uint8_t { global, this_thread, relaxed };

struct Capture {
  std::uint64_t id = fresh_id();
  std::shared_ptr<Graph> graph = {};  ///< null once ended
  CaptureMode mode = CaptureMode::global;
  std::thread::id thread = std::this_thread::get_id();
  bool invalidated = false;
  CallSite began_at = current_site();
  CallSite invalidated_at = 0;
  /// The first is the one on which it began.
  std::vector<std::shared_ptr<Stream>> streams = {};
};

/// Where a stream or an event stands in a capture.
struct CaptureState {
  std::shared_ptr<Capture> capture;  ///< null outside one
  /// What the next node will depend on.
  Nodes frontier;

  /// Throws Error if the capture has been invalidated.
  void add(Work work);
  void depend_on(const Nodes& nodes);
  void check_valid() const;
  /// Invalidates the capture, and throws.
  [[noreturn]] void invalidate(Status status, const char* reason) const;
};

void begin_capture(Stream& stream, CaptureMode mode, std::shared_ptr<Graph> graph,
                   const Nodes& frontier = {});
/// Throws Error if the capture is invalid or some stream has not been joined; it ends all the same.
std::shared_ptr<Graph> end_capture(Stream& stream);
/// For a stream that is being destroyed: ends a capture that it began.
void abandon_capture(Stream& stream);
void abandon_captures_of(const Context& context);

/// Has `stream` wait for a captured event, and so join its capture.
void join_capture(Stream& stream, const CaptureState& event);

/// Invalidates the captures that `affected` picks, and throws if there were any.
void forbid_during_captures(Status status, const char* reason,
                            const std::function<bool(const Capture&)>& affected);
bool any_capture();
/// Whether a stream of the context is in the capture, and synchronises with the legacy stream.
bool involves_blocking_stream(const Capture& capture, const Context& context);
bool legacy_stream_is_barred(const Context& context);

/// For calls that the capture modes bar, such as allocating and freeing.
void check_unsafe_call();
/// Sets the calling thread's own mode, and returns the one before.
CaptureMode exchange_capture_mode(CaptureMode mode);

}  // namespace pitchwise::runtime
