#include "runtime/capture.hpp"

#include <unordered_set>

#include "runtime/stream.hpp"

namespace pitchwise::runtime {
namespace {

constinit thread_local CaptureMode thread_mode = CaptureMode::global;

std::vector<std::shared_ptr<Capture>>& captures() {
  static auto* const instance = new std::vector<std::shared_ptr<Capture>>;
  return *instance;
}

// Whether all that the other streams did comes before the end of the first.
bool all_joined(const Capture& capture) {
  std::unordered_set<const Node*> covered;
  std::vector<const Node*> pending;
  for (const auto& node : capture.streams.front()->capture_state.frontier)
    pending.push_back(node.get());
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (node->graph == nullptr || !covered.insert(node).second) continue;
    pending.insert(pending.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return std::all_of(capture.streams.begin() + 1, capture.streams.end(), [&](const auto& stream) {
    return std::ranges::all_of(stream->capture_state.frontier,
                               [&](const auto& node) { return covered.contains(node.get()); });
  });
}

std::shared_ptr<Graph> finish(const std::shared_ptr<Capture>& owner) {
  const auto capture = owner;  // NOLINT(performance-unnecessary-copy-initialization): it is reset
  for (const auto& stream : std::exchange(capture->streams, {})) stream->capture_state = {};
  std::erase(captures(), capture);
  return std::exchange(capture->graph, nullptr);
}

CaptureHistory history_of(const Capture& capture) {
  return {capture.began_at, capture.invalidated_at, capture.thread != std::this_thread::get_id()};
}

// Returns its history from before.
CaptureHistory mark_invalid(Capture& capture) {
  const CaptureHistory history = history_of(capture);
  if (!std::exchange(capture.invalidated, true)) capture.invalidated_at = current_site();
  return history;
}

}  // namespace

void CaptureState::check_valid() const {
  if (capture->invalidated) {
    refuse_for_capture(history_of(*capture), Status::capture_invalidated,
                       "an earlier error has invalidated this capture");
  }
}

void CaptureState::add(Work work) {
  check_valid();
  frontier = {capture->graph->add(std::move(work), frontier)};
}

void CaptureState::depend_on(const Nodes& nodes) {
  for (const auto& node : nodes) {
    if (std::ranges::find(frontier, node) == frontier.end()) frontier.push_back(node);
  }
}

void CaptureState::invalidate(Status status, const char* reason) const {
  refuse_for_capture(mark_invalid(*capture), status, reason);
}

void begin_capture(Stream& stream, CaptureMode mode, std::shared_ptr<Graph> graph,
                   const Nodes& frontier) {
  if (stream.kind() == Stream::Kind::legacy) {
    refuse(Status::capture_unsupported, "the legacy stream cannot be captured");
  }
  if (stream.capturing()) {
    refuse_for_capture(history_of(*stream.capture_state.capture), Status::illegal_state,
                       "the stream is being captured already");
  }
  graph->check_members(frontier);
  const auto capture = std::make_shared<Capture>(
      Capture{.graph = std::move(graph), .mode = mode, .streams = {stream.shared_from_this()}});
  captures().push_back(capture);
  stream.capture_state = {capture, frontier};
}

std::shared_ptr<Graph> end_capture(Stream& stream) {
  if (!stream.capturing()) refuse(Status::illegal_state, "the stream is not being captured");
  const CaptureState place = stream.capture_state;
  const Capture& capture = *place.capture;
  if (capture.streams.front().get() != &stream) {
    place.invalidate(Status::capture_unmatched, "the capture began on another stream");
  }
  if (capture.mode != CaptureMode::relaxed && capture.thread != std::this_thread::get_id()) {
    refuse_for_capture(history_of(capture), Status::capture_wrong_thread,
                       "another thread began the capture, and not as relaxed");
  }
  const bool joined = all_joined(capture);
  auto graph = finish(place.capture);
  place.check_valid();
  if (!joined) {
    refuse_for_capture(history_of(capture), Status::capture_unjoined,
                       "another stream has captured work that this one has not waited for");
  }
  return graph;
}

void abandon_capture(Stream& stream) {
  if (stream.capturing() && stream.capture_state.capture->streams.front().get() == &stream) {
    finish(stream.capture_state.capture);
  }
}

void abandon_captures_of(const Context& context) {
  for (const auto& capture : std::vector(captures())) {
    if (capture->streams.front()->context().get() == &context) finish(capture);
  }
}

void join_capture(Stream& stream, const CaptureState& event) {
  if (!event.capture->graph) {
    refuse_for_capture(history_of(*event.capture), Status::invalid_value,
                       "the event was last recorded in a capture that has ended");
  }
  event.check_valid();
  if (stream.kind() == Stream::Kind::legacy) {
    event.invalidate(Status::capture_implicit, "the legacy stream cannot join a capture");
  }
  if (!stream.capturing()) {
    event.capture->streams.push_back(stream.shared_from_this());
    stream.capture_state.capture = event.capture;
  } else if (stream.capture_state.capture != event.capture) {
    mark_invalid(*event.capture);
    stream.capture_state.invalidate(Status::capture_merge,
                                    "the stream and the event are in different captures");
  }
  stream.capture_state.depend_on(event.frontier);
}

void forbid_during_captures(Status status, const char* reason,
                            const std::function<bool(const Capture&)>& affected) {
  std::optional<CaptureHistory> latest;
  for (const auto& capture : captures()) {
    if (affected(*capture)) latest = mark_invalid(*capture);
  }
  if (latest) refuse_for_capture(*latest, status, reason);
}

bool any_capture() { return !captures().empty(); }

bool involves_blocking_stream(const Capture& capture, const Context& context) {
  return std::ranges::any_of(capture.streams, [&](const auto& stream) {
    return stream->context().get() == &context && stream->kind() == Stream::Kind::blocking;
  });
}

bool legacy_stream_is_barred(const Context& context) {
  return std::ranges::any_of(
      captures(), [&](const auto& capture) { return involves_blocking_stream(*capture, context); });
}

void check_unsafe_call() {
  if (thread_mode == CaptureMode::relaxed) return;
  forbid_during_captures(
      Status::capture_unsupported, "the mode of a capture that is under way bars this call",
      [](const Capture& capture) {
        if (capture.thread == std::this_thread::get_id()) {
          return capture.mode != CaptureMode::relaxed;
        }
        return capture.mode == CaptureMode::global && thread_mode == CaptureMode::global;
      });
}

CaptureMode exchange_capture_mode(CaptureMode mode) { return std::exchange(thread_mode, mode); }

}  // namespace pitchwise::runtime
