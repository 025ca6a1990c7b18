#include "abi/common/streams.hpp"

#include <bit>

#include "abi/common/state.hpp"

namespace pitchwise::abi {
namespace {

using runtime::Stream;

constexpr unsigned non_blocking_flag = 1;
constexpr unsigned external_flag = 1;

int least_priority() { return dialect().streams.priorities.last; }
int greatest_priority() { return dialect().streams.priorities.first; }

runtime::HostCall call_of(std::function<void()> function) {
  return {std::make_shared<std::function<void()>>(std::move(function)), runtime::Api::vendor};
}

bool is_external(unsigned flags, const Stream& stream) {
  check_flags(flags, external_flag);
  if (flags != 0 && !stream.capturing()) {
    refuse(Status::illegal_state, "an event can be external only during a capture");
  }
  return flags != 0;
}

std::shared_ptr<Stream> stream_to_await(Handle handle) {
  auto stream = stream_for(handle);
  if (dialect().streams.captures_bar_waits && handle != 0) runtime::check_unsafe_call();
  return stream;
}

std::shared_ptr<Stream> stream_to_identify(Handle handle) {
  auto stream = stream_for(handle);
  if (dialect().streams.captures_bar_identity) stream->check_not_capturing();
  return stream;
}

std::shared_ptr<runtime::Event> event_to_await(Handle handle) {
  auto event = event_for(handle);
  event->check_not_captured();
  runtime::check_unsafe_call();
  return event;
}

}  // namespace

void get_priority_range(int* least, int* greatest) {
  current_context();
  if (least != nullptr) *least = least_priority();
  if (greatest != nullptr) *greatest = greatest_priority();
}

void create_stream(Handle* stream, unsigned flags) {
  create_stream_with_priority(stream, flags, 0);
}

void create_stream_with_priority(Handle* stream, unsigned flags, int priority) {
  required(stream, "the output");
  check_flags(flags, non_blocking_flag);
  *stream = tables().streams.add_owned(std::make_shared<Stream>(
      live_context(), flags != 0 ? Stream::Kind::non_blocking : Stream::Kind::blocking,
      std::clamp(priority, greatest_priority(), least_priority())));
}

void destroy_stream(Handle stream) {
  if (stream <= per_thread_stream)
    refuse(Status::invalid_handle, "a default stream cannot be destroyed");
  runtime::abandon_capture(*stream_for(stream));
  tables().streams.remove(stream);
}

Status query_stream(Handle stream) {
  return stream_to_await(stream)->query() ? Status::success : Status::not_ready;
}

void synchronize_stream(Handle stream) { stream_to_await(stream)->synchronize(); }

void get_stream_flags(Handle stream, unsigned* flags) {
  required(flags, "flags");
  if (stream == 0 && !current_entry().per_thread && dialect().streams.null_has_no_flags)
    refuse(Status::invalid_value, "the stream is null");
  *flags = stream_for(stream)->kind() == Stream::Kind::non_blocking ? non_blocking_flag : 0;
}

void get_stream_priority(Handle stream, int* priority) {
  required(priority, "priority");
  *priority = stream_for(stream)->priority();
}

void get_stream_id(Handle stream, unsigned long long* id) {
  required(id, "id");
  *id = stream_to_identify(stream)->id();
}

void get_stream_device(Handle stream, int* device) {
  required(device, "device");
  *device = stream_to_identify(stream)->context()->device.ordinal();
}

void get_stream_context(Handle stream, Handle* context) {
  required(context, "the output");
  *context = stream_for(stream)->context()->vendor_handle;
}

runtime::Work host_work(const HostNode* parameters) {
  const HostNode node = required(parameters, "the parameters");
  if (node.fn == nullptr) refuse(Status::invalid_value, "the function is null");
  runtime::Work work = runtime::work_of(call_of([node] { node.fn(node.userData); }));
  work.parameters = node;
  return work;
}

void launch_host_function(Handle stream, void (*function)(void*), void* data) {
  const HostNode node{function, data};
  stream_for(stream)->submit(host_work(&node));
}

void add_callback(Handle stream, void (*callback)(Handle, int, void*), void* data, unsigned flags) {
  const auto target = stream_for(stream);
  if (callback == nullptr) refuse(Status::invalid_value, "the callback is null");
  check_flags(flags, 0);
  target->check_not_capturing();
  target->submit(call_of([=, abi = &dialect(), context = target->context()] {
    callback(stream, static_cast<int>(nearest_status(*abi, context->fault.status())), data);
  }));
}

void create_event(Handle* event, unsigned flags) {
  constexpr unsigned untimed = 2;
  constexpr unsigned interprocess = 4;
  constexpr unsigned hip_scopes = 7U << 29;
  required(event, "the output");
  check_flags(flags, dialect().streams.event_flags);
  if ((flags & (interprocess | untimed)) == interprocess || std::popcount(flags & hip_scopes) > 1) {
    refuse(Status::invalid_value, "flags ({:#x}) has bits that do not go together", flags);
  }
  *event = tables().events.add_owned(std::make_shared<runtime::Event>(
      runtime::Event{.context = live_context().get(),
                     .timed = (flags & untimed) == 0,
                     .may_be_shared = (flags & interprocess) != 0}));
}

void destroy_event(Handle event) {
  event_for(event, event != 0 ? dialect().errors.unknown_event_to_destroy : Status::invalid_handle);
  tables().events.remove(event);
}

void record_event(Handle event, Handle stream) { record_event_with_flags(event, stream, 0); }

std::shared_ptr<runtime::Event> event_to_record(Handle event, const Stream& stream) {
  auto recorded = event_for(event);
  if (recorded->context != stream.context().get()) {
    refuse(Status::invalid_handle, "the event and the stream are of different contexts");
  }
  return recorded;
}

void record_event_with_flags(Handle event, Handle stream, unsigned flags) {
  const auto target = stream_for(stream);
  const auto recorded = event_to_record(event, *target);
  target->record(recorded, is_external(flags, *target));
}

void wait_for_event(Handle stream, Handle event, unsigned flags) {
  const auto awaited = event_for(event);
  const auto target = stream_for(stream, dialect().errors.unknown_waiting_stream);
  target->wait(awaited, is_external(flags, *target));
}

Status query_event(Handle event) {
  const auto asked = event_to_await(event);
  const bool reached = asked->query();
  asked->context->fault.check();
  return reached ? Status::success : Status::not_ready;
}

void synchronize_event(Handle event) {
  const auto awaited = event_to_await(event);
  const auto context = awaited->context->shared_from_this();
  awaited->synchronize();
  context->fault.check();
  context->device.trim_pools(runtime::Api::vendor);
}

Status get_elapsed_time(float* milliseconds, Handle start, Handle end) {
  required(milliseconds, "the output");
  const auto first = event_for(start);
  const auto second = event_for(end);
  if (&first->context->device != &second->context->device) {
    refuse(Status::invalid_handle, "the events are of different devices");
  }
  const auto time = runtime::elapsed(*first, *second);
  if (!time) return Status::not_ready;
  *milliseconds = std::chrono::duration<float, std::milli>(*time).count();
  return Status::success;
}

}  // namespace pitchwise::abi
