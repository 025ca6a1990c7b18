#include "api/handles.hpp"

namespace pitchwise {
namespace {

// A graph's commands were checked only for the device that it was made on.
void check_runs_on(const runtime::Graph& graph, const runtime::Backend& backend) {
  const auto check = [&](const runtime::AllocationRef& allocation) {
    if (allocation && allocation->device != nullptr && &allocation->device->backend() != &backend)
      backend.check_reaches(*allocation);
  };
  for (const auto& node : graph.nodes()) {
    if (node->work.child) check_runs_on(*node->work.child, backend);
    for (const runtime::Command& command : node->work.commands) {
      if (const auto* copy = std::get_if<runtime::Copy>(&command)) {
        check(copy->src);
        check(copy->dst);
      } else if (const auto* fill = std::get_if<runtime::Fill>(&command)) {
        check(fill->dst);
      } else if (const auto* copies = std::get_if<runtime::BatchCopy>(&command)) {
        std::ranges::for_each(copies->allocations, check);
        if (copies->blocks && !backend.takes_blocks(*copies)) {
          base::fail(ErrorCode::not_supported, "the graph has a block table for another device");
        }
      }
    }
  }
}

// Captures into an empty graph. The user's function runs without the lock.
std::shared_ptr<runtime::Graph> capture_on(runtime::Stream& stream, const char* operation,
                                           const std::function<void()>& queue_work) {
  api::locked(operation, [&] {
    runtime::begin_capture(stream, runtime::CaptureMode::relaxed,
                           std::make_shared<runtime::Graph>());
  });
  try {
    queue_work();
  } catch (...) {
    const runtime::Lock lock;
    runtime::abandon_capture(stream);
    throw;
  }
  return api::locked(operation, [&] { return runtime::end_capture(stream); });
}

}  // namespace

struct Graph::Node::State {
  std::shared_ptr<runtime::Node> node;
};

Graph::Graph(const Device& device)
    : state_(std::make_shared<State>(
          State{device.state_->context, std::make_shared<runtime::Graph>()})) {}

Graph::Node Graph::add(const std::function<void(const Stream&)>& queue_work,
                       const std::vector<Node>& after) {
  const Stream scratch = api::locked("Graph::add", [&] {
    return Stream(std::make_shared<Stream::State>(Stream::State{
        std::make_shared<runtime::Stream>(state_->context, runtime::Stream::Kind::non_blocking),
        true}));
  });
  const auto child =
      capture_on(*scratch.state_->stream, "Graph::add", [&] { queue_work(scratch); });
  return api::locked("Graph::add", [&] {
    runtime::Nodes dependencies;
    for (const Node& node : after) {
      if (!node.state_) base::fail(ErrorCode::invalid_value, "a node has been moved from");
      dependencies.push_back(node.state_->node);
    }
    auto node =
        state_->graph->add({.kind = runtime::Work::Kind::child, .child = child}, dependencies);
    state_->changed = true;
    return Node(std::make_shared<Node::State>(Node::State{std::move(node)}));
  });
}

Graph Stream::capture(const std::function<void()>& queue_work) const {
  runtime::Stream& stream = *state_->stream;
  return Graph(std::make_shared<Graph::State>(
      Graph::State{stream.context(), capture_on(stream, "Stream::capture", queue_work)}));
}

void Stream::launch(const Graph& graph) const {
  state_->submit("Stream::launch", [&] {
    Graph::State& state = *graph.state_;
    state_->stream->queue().check_not_captured();
    const runtime::Backend& backend = state_->stream->backend();
    if (&backend != &state.context->device.backend()) check_runs_on(*state.graph, backend);
    if (state.changed) {
      auto fresh = std::make_shared<runtime::Executable>(*state.graph);
      if (state.executable) fresh->last_launch = state.executable->last_launch;
      state.executable = std::move(fresh);
      state.changed = false;
    }
    state_->stream->launch(*state.executable);
  });
}

}  // namespace pitchwise
