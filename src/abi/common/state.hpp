// Handles, the current context and the default streams. All drop-ins of a process share them.
#pragma once

#include <map>
#include <set>

#include "abi/common/call.hpp"
#include "runtime/executable.hpp"
#include "runtime/pool.hpp"
#include "runtime/stream.hpp"
#include "runtime/virtual_memory.hpp"

namespace pitchwise::abi {

/// A CUcontext or hipCtx_t. A primary one outlives its resets.
struct Context {
  runtime::Device& device;
  bool primary = false;
  unsigned flags = 0;
  Handle handle = 0;
  std::size_t retains = 0;
  /// Whether one of those is the CUDA runtime's, which it never gives back.
  bool is_retained_by_runtime = false;
  /// The users that cuCtxAttach has added to its maker.
  std::size_t attachments = 0;
  /// Null while closed.
  std::shared_ptr<runtime::Context> live = {};
  std::uint64_t id = 0;

  /// Settings that change nothing on this device, kept for queries.
  struct Settings {
    std::set<int> peers;
    std::map<int, std::size_t> limits;
    int cache_config = 0;
    int shared_memory_config = 1;
  } settings = {};

  void open();
  /// Waits for work that is not blocked, then destroys all that was made in the context.
  void close();
};

struct Function;
struct Kernel;
struct Library;
struct Module;
struct TextureObject;

struct Tables {
  runtime::Handles<Context> contexts;
  runtime::Handles<runtime::Stream> streams;
  runtime::Handles<runtime::Event>& events = runtime::vendor_events();
  runtime::Handles<runtime::Pool> pools;
  runtime::Handles<runtime::Graph> graphs;
  runtime::Handles<runtime::Node> nodes;
  runtime::Handles<runtime::Executable> executables;
  runtime::Handles<Module> modules;
  runtime::Handles<Function> functions;
  runtime::Handles<Library> libraries;
  runtime::Handles<Kernel> kernels;
  runtime::Handles<runtime::PhysicalMemory> memories;
  runtime::Handles<TextureObject> textures;
};
Tables& tables();

/// Throws Error with `status` unless the handle is live.
template <class T>
std::shared_ptr<T> look_up(const runtime::Handles<T>& table, Handle handle, const char* noun,
                           Status status = Status::invalid_value) {
  auto object = table.find(handle);
  if (!object) refuse(status, "{:#x} is not a live {}", handle, noun);
  return object;
}

const std::shared_ptr<Context>& primary_context(int device);
std::shared_ptr<Context> context_for(Handle handle);

/// This thread's contexts; the last is current.
std::vector<std::shared_ptr<Context>>& context_stack();
/// It is open. Throws Error if there is none, or it is closed, unless contexts are implicit.
Context& current_context();
/// Its streams and allocations. This, stream_for() and event_for() throw a context's fault.
const std::shared_ptr<runtime::Context>& live_context();
void ensure_open(Context& context);

inline constexpr Handle legacy_stream = 1;
inline constexpr Handle per_thread_stream = 2;

/// Takes the default streams too.
std::shared_ptr<runtime::Stream> stream_for(Handle handle,
                                            Status if_unknown = Status::context_destroyed);
const std::shared_ptr<runtime::Stream>& legacy_stream_of(
    const std::shared_ptr<runtime::Context>& context);
std::shared_ptr<runtime::Event> event_for(Handle handle,
                                          Status if_unknown = Status::invalid_handle);

}  // namespace pitchwise::abi
