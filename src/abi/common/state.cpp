#include "abi/common/state.hpp"

#include <pthread.h>

#include "abi/common/devices.hpp"
#include "abi/common/modules.hpp"
#include "abi/common/textures.hpp"
#include "runtime/array.hpp"
#include "runtime/lock.hpp"
#include "runtime/memory.hpp"

namespace pitchwise::abi {
namespace {

using runtime::Stream;

struct Thread {
  std::vector<std::shared_ptr<Context>> stack;
  /// Its own default stream in each context.
  std::vector<std::shared_ptr<Stream>> streams;
};

constinit thread_local Thread* this_thread = nullptr;

// Nobody else could end a capture of the thread's own stream.
void end_thread(void* /*thread*/) {
  const runtime::Lock lock;
  const std::unique_ptr<Thread> ended(std::exchange(this_thread, nullptr));
  for (const auto& stream : ended->streams) runtime::abandon_capture(*stream);
}

// Not a thread_local object: the main thread's would be gone before static destructors call us.
Thread& thread() {
  if (this_thread != nullptr) return *this_thread;
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, end_thread);
    return made;
  }();
  this_thread = new Thread;
  pthread_setspecific(key, this_thread);
  return *this_thread;
}

std::shared_ptr<Stream> own_stream() {
  const auto& context = live_context();
  auto& streams = thread().streams;
  std::erase_if(streams, [](const auto& stream) { return stream->context()->vendor_handle == 0; });
  const auto found = std::ranges::find(streams, context, &Stream::context);
  if (found != streams.end()) return *found;
  return streams.emplace_back(std::make_shared<Stream>(context, Stream::Kind::blocking));
}

}  // namespace

void Context::open() {
  if (live) return;
  live = std::make_shared<runtime::Context>(device, runtime::Api::vendor);
  live->vendor_handle = handle;
  static constinit std::uint64_t created = 0;
  if (!primary) live->number = ++created;
  live->fault.announce = say;
  id = runtime::fresh_id();
}

void Context::close() {
  const auto closed = std::exchange(live, nullptr);
  if (!closed) return;
  settings = {};
  closed->vendor_handle = 0;
  closed->legacy = nullptr;
  const auto is_mine = [&](const Stream& stream) { return stream.context() == closed; };
  runtime::abandon_captures_of(*closed);
  tables().streams.remove_if(is_mine);
  tables().events.remove_if([&](const auto& event) { return event.context == closed.get(); });
  tables().modules.remove_if(
      [&](const Module& module) { return &module.loaded->context() == closed.get(); });
  runtime::arrays(runtime::Api::vendor).remove_if([&](const auto& array) {
    return array.allocation->context == closed.get();
  });
  runtime::await(backend().busy_streams.unfinished_work(is_mine),
                 runtime::WaitMode::unless_blocked);
  tables().textures.remove_if(
      [&](const TextureObject& object) { return object.context == closed.get(); });
  runtime::release_all_of(*closed);
}

Tables& tables() {
  static auto* const instance = new Tables;  // never destroyed: static destructors may call us
  return *instance;
}

const std::shared_ptr<Context>& primary_context(int device) {
  static auto* const primaries = new std::map<int, std::shared_ptr<Context>>;
  runtime::Device& owner = device_at(device);
  auto& primary = (*primaries)[device];
  if (!primary) {
    primary = std::make_shared<Context>(Context{.device = owner, .primary = true});
    tables().contexts.add_owned(primary);
  }
  return primary;
}

std::shared_ptr<Context> context_for(Handle handle) {
  return look_up(tables().contexts, handle, "context", Status::invalid_context);
}

std::vector<std::shared_ptr<Context>>& context_stack() { return thread().stack; }

void ensure_open(Context& context) {
  if (context.live) return;
  if (!dialect().contexts.are_implicit || !context.primary) {
    refuse(Status::context_destroyed, "the context has been destroyed, released or reset");
  }
  context.open();
}

Context& current_context() {
  auto& stack = context_stack();
  if (stack.empty() && !dialect().contexts.are_implicit) {
    refuse(Status::invalid_context, "no context is current on this thread");
  }
  Context& context = stack.empty() ? *primary_context(0) : *stack.back();
  ensure_open(context);
  if (dialect().contexts.are_shared_with_driver && context.primary) {
    if (stack.empty()) stack.push_back(primary_context(0));
    if (!std::exchange(context.is_retained_by_runtime, true)) ++context.retains;
  }
  return context;
}

const std::shared_ptr<runtime::Context>& live_context() {
  const auto& live = current_context().live;
  live->fault.check();
  return live;
}

const std::shared_ptr<Stream>& legacy_stream_of(const std::shared_ptr<runtime::Context>& context) {
  if (!context->legacy) context->legacy = std::make_shared<Stream>(context, Stream::Kind::legacy);
  return context->legacy;
}

std::shared_ptr<Stream> stream_for(Handle handle, Status if_unknown) {
  if (handle > per_thread_stream) {
    auto stream = look_up(tables().streams, handle, "stream", if_unknown);
    stream->context()->fault.check();
    return stream;
  }
  if (handle == per_thread_stream || (handle == 0 && current_entry().per_thread))
    return own_stream();
  return legacy_stream_of(live_context());
}

std::shared_ptr<runtime::Event> event_for(Handle handle, Status if_unknown) {
  auto event = look_up(tables().events, handle, "event", if_unknown);
  event->context->fault.check();
  return event;
}

}  // namespace pitchwise::abi
