#include "api/handles.hpp"

namespace pitchwise {
namespace {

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
