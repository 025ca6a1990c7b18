#include "backends/gpu/backend.hpp"

#include "backends/gpu/deferred_frees.hpp"
#include "backends/gpu/lookup.hpp"
#include "backends/gpu/program.hpp"
#include "runtime/lock.hpp"
#include "runtime/stream.hpp"

namespace pitchwise::gpu {
namespace {

using runtime::Kind;

// Host memory is for all contexts, and mapped for kernels.
constexpr unsigned portable_and_mapped = 3;

Address take_memory(Kind kind, std::size_t size) {
  constexpr unsigned for_all_streams = 1;
  // The native API keeps track of these, and they go back to the driver late.
  const runtime::InternalUse internal;
  Address start = 0;
  if (kind == Kind::pinned) {
    driver().cuMemHostAlloc(&start, size, portable_and_mapped);
  } else if (kind == Kind::managed) {
    driver().cuMemAllocManaged(&start, size, for_all_streams);
  } else {
    driver().cuMemAlloc(&start, size);
  }
  return start;
}

}  // namespace

ContextHandle primary_context(std::size_t ordinal) {
  driver().cuInit(0);
  int count = 0;
  driver().cuDeviceGetCount(&count);
  if (std::cmp_greater_equal(ordinal, count)) {
    base::fail(ErrorCode::invalid_value, "there is no device \"cuda:{}\": the driver has {}",
               ordinal, count);
  }
  int device = 0;
  driver().cuDeviceGet(&device, static_cast<int>(ordinal));
  ContextHandle context = nullptr;
  driver().cuDevicePrimaryCtxRetain(&context, device);
  return context;
}

ContextHandle current_context() {
  ContextHandle context = nullptr;
  driver().cuCtxGetCurrent(&context);
  if (context == nullptr) {
    base::fail(ErrorCode::invalid_state, "no CUDA context is current on this thread");
  }
  return context;
}

Backend::MemoryInfo Backend::memory() const {
  const InContext in_context(card_.context);
  MemoryInfo info{};
  driver().cuMemGetInfo(&info.free, &info.size);
  return info;
}

std::shared_ptr<runtime::Queue> Backend::make_queue() {
  return std::make_shared<Queue>(*this, card_, events_, host_, std::nullopt);
}

std::shared_ptr<runtime::Queue> Backend::adopt_queue(void* stream) {
  return std::make_shared<Queue>(*this, card_, events_, host_, static_cast<StreamHandle>(stream));
}

runtime::HostCopy Backend::reader(std::span<const runtime::AllocationRef> sources) const {
  const InContext in_context(card_.context);
  return [this, memory_map = memory_map_of(card_, sources)](const plan::RegionRef& region) {
    const InContext in_own_context(card_.context);
    plan::BatchPlan single;
    single.add(region);
    copy_and_wait(single, {}, memory_map, {}, {card_, card_.side_stream}, host_);
  };
}

runtime::Backing Backend::allocate(Kind kind, std::size_t size) {
  const InContext in_context(card_.context);
  const RelaxedCaptureMode relaxed_capture;
  Address start = 0;
  try {
    start = take_memory(kind, size);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
    // Finished commands let go of their memory when they are found to have finished.
    for (runtime::Backend* each : runtime::backends()) each->busy_streams.sweep();
    const bool has_freed = [] {
      const runtime::Unlocked unlocked;  // a drop-in needs the lock to free
      return wait_for_deferred_frees();
    }();
    try {
      start = take_memory(kind, size);
    } catch (const Error& again) {
      if (has_freed || again.code() != ErrorCode::out_of_memory) throw;
      base::fail(
          ErrorCode::out_of_memory,
          "{}; dropped memory is not freed while a wait_until() or other work holds up the device",
          again.what());
    }
  }
  return {reinterpret_cast<std::byte*>(start), [context = card_.context, kind, start](std::byte*) {
            free_later(context, [kind, start] {
              kind == Kind::pinned ? driver().cuMemFreeHost(start) : driver().cuMemFree(start);
            });
          }};
}

runtime::Backing Backend::pin(plan::Bounds range) {
  const InContext in_context(card_.context);
  const RelaxedCaptureMode relaxed_capture;
  driver().cuMemHostRegister(range.low, range.high - range.low, portable_and_mapped);
  // Not later, since the caller may free the memory next.
  const auto unpin = [context = card_.context](std::byte* start) {
    try {
      const InContext in_own_context(context);
      const RelaxedCaptureMode relaxed;
      driver().cuMemHostUnregister(plan::address_of(start));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it has ended with its context
    }
  };
  return {reinterpret_cast<std::byte*>(range.low), unpin};
}

std::shared_ptr<runtime::Allocation> Backend::foreign_at(Address address) const {
  const InContext in_context(card_.context);
  const std::optional<Range> range = card_.range_at(address);
  if (!range) return nullptr;
  const auto allocation = std::make_shared<runtime::Allocation>(allocation_of(*range));
  if (range->is_sparse)
    allocation->reservation = std::make_shared<Reservation>(card_.context, *range);
  return allocation;
}

bool Backend::takes_blocks(const runtime::BatchCopy& copies) const {
  const InContext in_context(card_.context);
  return BlockJob::takes(copies, memory_map_of(card_, copies.allocations));
}

std::shared_ptr<const runtime::Program> Backend::parse(std::string_view text,
                                                       bool /*vectorise*/) const {
  return load_program(card_, text);
}

}  // namespace pitchwise::gpu
