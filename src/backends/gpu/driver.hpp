// NVIDIA's driver, loaded at first use. Its types are declared here, so the build needs no SDK.
#pragma once

#include <pitchwise/vendor.hpp>

#include "backends/gpu/driver_mutex.hpp"
#include "backends/gpu/kernels/table.hpp"
#include "base/scratch.hpp"
#include "plan/region.hpp"
#include "runtime/status.hpp"

namespace pitchwise::gpu {

namespace cuda = vendor::cuda;
using plan::Address;

using ContextHandle = struct OpaqueContext*;
using StreamHandle = struct OpaqueStream*;
using EventHandle = struct OpaqueEvent*;
using GraphHandle = struct OpaqueGraph*;
using ModuleHandle = struct OpaqueModule*;
using FunctionHandle = struct OpaqueFunction*;
using Destructor = void (*)(void*);

inline bool is_legacy(StreamHandle stream) { return plan::address_of(stream) <= 1; }

/// Whether its meaning depends on the thread's current context.
inline bool is_implicit(StreamHandle stream) { return plan::address_of(stream) <= 2; }

/// CUDA_ARRAY3D_DESCRIPTOR
struct ArrayDescriptor {
  std::size_t width, height, depth;
  unsigned format, channels, flags;
};

/// CUstreamBatchMemOpParams
struct MemoryOperation {
  enum Type : unsigned { wait_32 = 1, write_32 = 2, wait_64 = 4, write_64 = 5, barrier = 6 };

  Type type;
  unsigned barrier_flags = 0;
  Address address = 0;
  U64 value = 0;
  unsigned flags = 0;
  std::array<U64, 2> unused = {};
};

/// Throws an Error that names the function and the result, and whose status_of() is the result.
[[noreturn]] void refuse_result(const char* function, runtime::Status result);

template <class... Parameters>
struct Function {
  /// Throws Error unless it succeeds.
  void operator()(Parameters... arguments) const {
    if (const auto result = attempt(arguments...); result != runtime::Status::success) {
      refuse_result(name, result);
    }
  }

#ifdef __clang__
  [[clang::no_sanitize("function")]]  // the driver has its own names for these types
#endif
  runtime::Status
  attempt(Parameters... arguments) const {
    const base::ScratchPause pause;  // a drop-in keeps what it plans beyond our call
    return static_cast<runtime::Status>(address(arguments...));
  }

  const char* name;
  int (*address)(Parameters...) = nullptr;
};

struct Driver {
#define SYMBOL(name, version, ...) Function<__VA_ARGS__> name{#name};
#include "backends/gpu/symbols.def"
#undef SYMBOL
};

/// libcuda.so.1, or the file that PITCHWISE_CUDA_DRIVER names. Throws Error if that is missing or
/// too old. The first call comes without the runtime's lock, which a drop-in's loading takes.
/// Only tests change the result.
Driver& driver();

/// Makes a context the current one while this lives.
class InContext {
 public:
  explicit InContext(ContextHandle context);
  ~InContext();
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;

 private:
  bool pushed_ = false;
};

/// Lets this thread allocate and query while this lives, which would otherwise invalidate a capture
/// that is under way.
class RelaxedCaptureMode {
 public:
  RelaxedCaptureMode() { driver().cuThreadExchangeStreamCaptureMode(&mode_); }
  ~RelaxedCaptureMode() { driver().cuThreadExchangeStreamCaptureMode.attempt(&mode_); }
  RelaxedCaptureMode(const RelaxedCaptureMode&) = delete;
  RelaxedCaptureMode& operator=(const RelaxedCaptureMode&) = delete;

 private:
  int mode_ = 2;  // relaxed
};

/// Whether the work before an event has finished. Throws Error if it has failed.
bool has_happened(EventHandle event);
EventHandle make_event(bool timed);
/// One that is unordered with the legacy stream.
StreamHandle make_stream();
/// For a stream of a green context, this is the primary context, whose memory, modules and events
/// it shares.
ContextHandle context_of(StreamHandle stream);
/// The graph into which a stream is being captured, or null.
GraphHandle capture_of(StreamHandle stream);

}  // namespace pitchwise::gpu
