#include "abi/common/capture.hpp"

#include "abi/common/graphs.hpp"

namespace pitchwise::abi {
namespace {

using runtime::CaptureMode;

CaptureMode mode_of(int mode) {
  if (mode < 0 || mode > static_cast<int>(CaptureMode::relaxed)) {
    refuse(Status::invalid_value, "capture mode {} is unknown", mode);
  }
  return static_cast<CaptureMode>(mode);
}

}  // namespace

void begin_capture(Handle stream, int mode) {
  runtime::begin_capture(*stream_for(stream), mode_of(mode), std::make_shared<runtime::Graph>());
}

void begin_global_capture(Handle stream) { begin_capture(stream, 0); }

void begin_capture_to_graph(Handle stream, Handle graph, const Handle* dependencies,
                            const EdgeData* edges, std::size_t count, int mode) {
  check_ordinary(edges, count);
  runtime::begin_capture(*stream_for(stream), mode_of(mode), graph_for(graph),
                         nodes_for(dependencies, count));
}

void end_capture(Handle stream, Handle* graph) {
  const auto target = stream_for(stream);
  // A capture into the caller's own graph needs no output.
  const bool has_owner =
      target->capturing() && tables().graphs.owns(target->capture_state.capture->graph->handle);
  if (!has_owner) required(graph, "the output");
  if (graph != nullptr) *graph = 0;
  const auto captured = runtime::end_capture(*target);
  if (graph != nullptr) *graph = has_owner ? captured->handle : tables().graphs.add_owned(captured);
}

void exchange_capture_mode(int* mode) {
  *mode = static_cast<int>(runtime::exchange_capture_mode(mode_of(required(mode, "mode"))));
}

void get_capture_status(Handle stream, int* status) { get_capture_id(stream, status, nullptr); }

void get_capture_id(Handle stream, int* status, unsigned long long* id) {
  get_capture_info(stream, status, id, nullptr, nullptr, nullptr);
}

void get_capture_info(Handle stream, int* status, unsigned long long* id, Handle* graph,
                      const Handle** dependencies, std::size_t* count) {
  get_typed_capture_info(stream, status, id, graph, dependencies, nullptr, count);
}

void get_typed_capture_info(Handle stream, int* status, unsigned long long* id, Handle* graph,
                            const Handle** dependencies, const EdgeData** edges,
                            std::size_t* count) {
  enum : int { not_captured, active, invalidated };
  required(status, "the status");
  const auto target = stream_for(stream);
  if (target->kind() == runtime::Stream::Kind::legacy &&
      runtime::legacy_stream_is_barred(*target->context())) {
    refuse(Status::capture_implicit, "a blocking stream is being captured");
  }
  const auto& [capture, frontier] = target->capture_state;
  *status = not_captured;
  if (!capture) return;
  *status = capture->invalidated ? invalidated : active;
  if (id != nullptr) *id = capture->id;
  if (graph != nullptr) *graph = tables().graphs.add_weak(capture->graph);
  if (count != nullptr) *count = frontier.size();
  if (dependencies == nullptr && edges == nullptr) return;
  // The nodes, and then as many ordinary edges.
  static_assert(sizeof(EdgeData) == sizeof(Handle));
  std::vector<Handle>& shown = target->shown_frontier;
  shown.assign(2 * frontier.size(), 0);
  std::ranges::transform(frontier, shown.begin(),
                         [](const auto& node) { return tables().nodes.add_weak(node); });
  if (dependencies != nullptr) *dependencies = shown.data();
  if (edges != nullptr) *edges = reinterpret_cast<const EdgeData*>(shown.data() + frontier.size());
}

void update_capture_dependencies(Handle stream, const Handle* dependencies, std::size_t count,
                                 unsigned flags) {
  constexpr unsigned replace = 1;
  const auto target = stream_for(stream);
  if (!target->capturing()) refuse(Status::illegal_state, "the stream is not being captured");
  check_flags(flags, replace);
  const runtime::Nodes nodes = nodes_for(dependencies, count);
  target->capture_state.capture->graph->check_members(nodes);
  if (flags == replace) target->capture_state.frontier.clear();
  target->capture_state.depend_on(nodes);
}

void update_typed_capture_dependencies(Handle stream, const Handle* dependencies,
                                       const EdgeData* edges, std::size_t count, unsigned flags) {
  check_ordinary(edges, count);
  update_capture_dependencies(stream, dependencies, count, flags);
}

}  // namespace pitchwise::abi
