// What the public handles of the device API stand for.
#pragma once

#include <pitchwise/graph.hpp>

#include "runtime/array.hpp"
#include "runtime/executable.hpp"
#include "runtime/lock.hpp"
#include "runtime/stream.hpp"

namespace pitchwise {

struct Device::State {
  /// It lives for ever. Under the runtime's lock.
  static const State& of(const std::shared_ptr<runtime::Context>& context);

  std::shared_ptr<runtime::Context> context;
};

struct Stream::State {
  /// Under the runtime's lock. Without a queue, the device makes one.
  static std::shared_ptr<State> make(const std::shared_ptr<runtime::Context>& context,
                                     runtime::GpuOptions options,
                                     std::shared_ptr<runtime::Queue> queue = nullptr);

  /// api::locked() for a call that queues work.
  template <class Body>
  void submit(const char* operation, const Body& body) const;

  std::shared_ptr<runtime::Stream> stream;
  /// For Graph::add(), where events are nodes and not edges.
  bool events_are_nodes = false;
  runtime::GpuOptions gpu_options = {};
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
  /// Set by Device::pin().
  runtime::Backend* pinned_with = nullptr;
  /// For a variable that lies in its module's own memory.
  std::shared_ptr<const void> module;
};

namespace api {

/// A public member's hold on the runtime. Observers see it as one call.
class Call {
 public:
  explicit Call(const char* operation, bool is_query = false)
      : scope_(operation, runtime::Api::native, is_query) {}

  void refuse(const Error& error) const { scope_.refuse(error); }

 private:
  runtime::CallScope scope_;
  runtime::Lock lock_;
};

/// Runs the body of a public member under the runtime's lock, and names it in errors.
template <class Body>
decltype(auto) locked(const char* operation, const Body& body, bool is_query = false) {
  const Call call(operation, is_query);
  try {
    return base::for_operation(operation, body);
  } catch (const Error& error) {
    call.refuse(error);
    throw;
  }
}

/// The public enums list the runtime's values in the same order.
template <class Inner, class Public>
Inner checked(Public value, Public last, const char* name) {
  if (value < Public{} || value > last) {
    base::fail(ErrorCode::invalid_value, "{} ({}) is unknown", name, static_cast<int>(value));
  }
  return static_cast<Inner>(value);
}

inline runtime::GpuOptions gpu_options_of(const StreamOptions& options) {
  return {checked<runtime::GpuOptions::Engine>(options.engine, GpuEngine::driver, "options.engine"),
          static_cast<std::uint16_t>(std::min<unsigned>(options.max_sms, UINT16_MAX))};
}

/// Lays a buffer out, and has `allocate` find its bytes unless there are none.
detail::Allocated allocate_buffer(
    std::size_t element_size, const Shape& shape, const BufferOptions& options,
    const std::function<void(std::size_t bytes, detail::Owner& owner)>& allocate);

}  // namespace api

template <class Body>
void Stream::State::submit(const char* operation, const Body& body) const {
  api::locked(operation, body);
  stream->queue().flush();
}

}  // namespace pitchwise
