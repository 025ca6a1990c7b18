// What the public handles of the device API stand for.
#pragma once

#include <pitchwise/graph.hpp>

#include "runtime/array.hpp"
#include "runtime/executable.hpp"
#include "runtime/lock.hpp"
#include "runtime/stream.hpp"

namespace pitchwise {

struct Device::State {
  std::shared_ptr<runtime::Context> context;
};

struct Stream::State {
  std::shared_ptr<runtime::Stream> stream;
  /// For Graph::add(), where events are nodes and not edges.
  bool events_are_nodes = false;
};

struct Event::State : runtime::Event {};

struct Graph::State {
  std::shared_ptr<runtime::Context> context;
  std::shared_ptr<runtime::Graph> graph;
  /// Made at the first launch after a change.
  std::shared_ptr<runtime::Executable> executable = {};
  bool changed = true;
};

/// Frees a buffer's memory.
struct detail::Owner {
  Owner() = default;
  ~Owner();
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;

  std::shared_ptr<runtime::Allocation> allocation;  ///< null for an empty buffer
  runtime::Handle array = 0;
};

namespace api {

/// Runs the body of a public member under the runtime's lock, and names it in errors.
template <class Body>
decltype(auto) locked(const char* operation, const Body& body) {
  const runtime::Lock lock;
  return base::for_operation(operation, body);
}

/// Lays a buffer out, and has `allocate` find its bytes unless there are none.
detail::Allocated allocate_buffer(
    std::size_t element_size, const Shape& shape, const BufferOptions& options,
    const std::function<void(std::size_t bytes, detail::Owner& owner)>& allocate);

}  // namespace api
}  // namespace pitchwise
