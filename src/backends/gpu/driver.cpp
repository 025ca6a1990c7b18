#include "backends/gpu/driver.hpp"

#include <fmt/format.h>

#include "base/shared_library.hpp"

namespace pitchwise::gpu {
namespace {

using runtime::Status;

[[noreturn]] void refuse_driver(const std::string& message) {
  runtime::rethrow_with(Status::not_initialized, Error(ErrorCode::driver_failure, message));
}

Driver load() {
  const base::SharedLibrary library("libcuda.so.1", RTLD_NOW, "PITCHWISE_CUDA_DRIVER");
  if (!library.is_loaded()) {
    refuse_driver(fmt::format(
        "NVIDIA's driver cannot be loaded ({}); without a GPU, `pitchwise run` supplies a stand-in",
        dlerror()));
  }
  Function<const char*, void**, int, U64, int*> look_up{"cuGetProcAddress_v2"};
  look_up.address = library.find<int(const char*, void**, int, U64, int*)>(look_up.name);
  const auto find = [&](const char* name, int version) {
    void* address = nullptr;
    if (look_up.address != nullptr) look_up.attempt(name, &address, version, 0, nullptr);
    if (address == nullptr) {
      refuse_driver(fmt::format("{} lacks {}: a driver for CUDA 12.8 or later is needed",
                                library.file(), name));
    }
    return address;
  };
  Driver loaded;
#define SYMBOL(name, version, ...) \
  loaded.name.address = reinterpret_cast<decltype(loaded.name.address)>(find(#name, version));
#include "backends/gpu/symbols.def"
#undef SYMBOL
  return loaded;
}

ErrorCode code_of(Status result) {
  constexpr int misaligned_address = 716;
  if (static_cast<int>(result) == misaligned_address) return ErrorCode::kernel_fault;
  switch (result) {
    case Status::out_of_memory:
      return ErrorCode::out_of_memory;
    case Status::illegal_address:
    case Status::failed_assertion:
    case Status::stack_overflow:
    case Status::illegal_instruction:
    case Status::invalid_call:
    case Status::launch_failed:
      return ErrorCode::kernel_fault;
    default:
      return ErrorCode::driver_failure;
  }
}

}  // namespace

Driver& driver() {
  static Driver loaded = load();
  return loaded;
}

void refuse_result(const char* function, Status result) {
  const char* name = nullptr;
  driver().cuGetErrorName.attempt(static_cast<int>(result), &name);
  runtime::rethrow_with(
      result, Error(code_of(result), fmt::format("{} returned {} ({})", function,
                                                 name != nullptr ? name : "an unknown error",
                                                 static_cast<int>(result))));
}

InContext::InContext(ContextHandle context) {
  ContextHandle current = nullptr;
  driver().cuCtxGetCurrent(&current);
  if (current == context) return;
  driver().cuCtxPushCurrent(context);
  pushed_ = true;
}

InContext::~InContext() {
  ContextHandle popped = nullptr;
  if (pushed_) driver().cuCtxPopCurrent.attempt(&popped);
}

bool has_happened(EventHandle event) {
  const Status result = driver().cuEventQuery.attempt(event);
  if (result != Status::success && result != Status::not_ready) {
    refuse_result(driver().cuEventQuery.name, result);
  }
  return result == Status::success;
}

EventHandle make_event(bool timed) {
  constexpr unsigned disable_timing = 2;
  EventHandle event = nullptr;
  driver().cuEventCreate(&event, timed ? 0 : disable_timing);
  return event;
}

StreamHandle make_stream() {
  constexpr unsigned non_blocking = 1;
  StreamHandle stream = nullptr;
  driver().cuStreamCreate(&stream, non_blocking);
  return stream;
}

ContextHandle context_of(StreamHandle stream) {
  ContextHandle context = nullptr;
  void* green_context = nullptr;
  driver().cuStreamGetCtx(stream, &context, &green_context);
  return context;
}

GraphHandle capture_of(StreamHandle stream) {
  enum : int { none, active, invalidated };
  int status = none;
  GraphHandle graph = nullptr;
  driver().cuStreamGetCaptureInfo(stream, &status, nullptr, &graph, nullptr, nullptr);
  if (status == invalidated) {
    refuse_result(driver().cuStreamGetCaptureInfo.name, Status::capture_invalidated);
  }
  return status == active ? graph : nullptr;
}

}  // namespace pitchwise::gpu
