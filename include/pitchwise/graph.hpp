// Work that is checked once and launched many times.
#pragma once

#include <functional>
#include <memory>
#include <pitchwise/device.hpp>
#include <pitchwise/export.hpp>
#include <pitchwise/stream.hpp>
#include <vector>

namespace pitchwise {

/// Made by Stream::capture(), or node by node. Nodes with no path between them run concurrently.
/// A graph keeps the memory of the allocated buffers that it uses.
class PITCHWISE_API Graph {
 public:
  class Node {
    friend class Graph;
    struct State;

    explicit Node(std::shared_ptr<const State> state) : state_(std::move(state)) {}

    std::shared_ptr<const State> state_;
  };

  /// An empty one.
  explicit Graph(const Device& device);
  Graph(const Graph&) = default;
  Graph& operator=(const Graph&) = default;
  ~Graph() = default;

  /// Adds what `queue_work` queues on the stream that it is given, to run after some other nodes.
  /// Events are recorded and waited for at each launch. Launches made earlier are not affected.
  Node add(const std::function<void(const Stream&)>& queue_work,
           const std::vector<Node>& after = {});

 private:
  friend class Stream;
  struct State;

  explicit Graph(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace pitchwise
