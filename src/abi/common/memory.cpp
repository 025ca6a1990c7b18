#include "abi/common/memory.hpp"

#include "abi/common/devices.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/operands.hpp"

namespace pitchwise::abi {
namespace {

using runtime::Kind;
using runtime::refuse_at;

void free_allocation(Address pointer, std::initializer_list<Kind> kinds) {
  if (pointer != 0) {
    const auto allocation = allocation_from(pointer, kinds);
    check_freeable(*allocation);
    return wait_and_free(allocation);
  }
  // cudaFree(nullptr) is how programs ask for the context to be opened.
  if (dialect().contexts.are_shared_with_driver) current_context();
}

void check_managed(Address pointer, std::size_t size) {
  if (size == 0 || !plan::fits_after(pointer, size)) {
    refuse(Status::invalid_value, "{} bytes at {:#x} are no range of memory", size, pointer);
  }
  runtime::Operands operands(backend().allocations);
  operands.bind_span(plan::Side::source, runtime::DeclaredMemory::device, pointer, size);
  const runtime::Allocation& allocation = *operands[plan::Side::source];
  if (allocation.kind != Kind::managed) {
    refuse(Status::invalid_value, "{} is not managed memory", describe(allocation));
  }
}

void check_location(Location location) {
  if (location.type == Location::device) device_at(location.id);
  if (location.type == Location::none || location.type > Location::host_numa_current) {
    refuse(Status::invalid_value, "location type {} is unknown", location.type);
  }
}

Location location_of(int device) {
  constexpr int cpu = -1;
  return device == cpu ? Location{Location::host, 0} : Location{Location::device, device};
}

Address allocate_in_context(runtime::Allocation request) {
  const auto& context = live_context();
  runtime::check_unsafe_call();
  if (request.size == 0) return 0;
  request.device = &context->device;
  request.context = context.get();
  return runtime::allocate(std::move(request))->start;
}

}  // namespace

Address allocate(Kind kind, std::size_t size, unsigned flags) {
  return allocate_in_context({.kind = kind, .size = size, .flags = flags});
}

Address allocate_rows(std::size_t& pitch, std::size_t width, base::Checked rows) {
  const std::size_t unit = dialect().memory.pitch_alignment;
  const std::size_t rounded = base::round_up(std::min(width, base::max_bytes), unit);
  const base::Checked size = rows * rounded;
  if (!size.fits()) {
    refuse(Status::out_of_memory, "so many rows of {} bytes overflow the address space", width);
  }
  const Address start = allocate_in_context({.size = size.value(), .rows = {width, rounded}});
  pitch = start == 0 ? 0 : rounded;
  return start;
}

void wait_and_free(const std::shared_ptr<runtime::Allocation>& allocation) {
  runtime::check_unsafe_call();
  const auto context =
      allocation->context != nullptr ? allocation->context->shared_from_this() : nullptr;
  const runtime::Device* device = allocation->device;
  // What a reset has left blocked will never finish, and the native API's streams are not ours.
  const auto work = backend().busy_streams.unfinished_work([&](const runtime::Stream& stream) {
    return &stream.context()->device == device && stream.context()->vendor_handle != 0;
  });
  // The GPU back end frees at a time of its own, so the program cannot count on that wait.
  const bool is_programs = !runtime::InternalUse::is_active();
  const auto guarantee = is_programs ? runtime::Guarantee::documented : runtime::Guarantee::none;
  if (is_programs && allocation->on_host())
    runtime::notify(&runtime::Observer::freeing, *allocation);
  if (dialect().memory.free_waits_for_all_work) {
    runtime::await(work, runtime::WaitMode::until_done, guarantee);
  } else if (!allocation->pool) {
    if (is_programs) runtime::await_or_report_stall(work);
    runtime::await(work, runtime::WaitMode::unless_blocked, guarantee);
  }
  if (context) context->fault.check();
  // A GPU's driver would have waited for blocked work too.
  if (is_programs && (allocation->pool || std::ranges::all_of(work, runtime::reached))) {
    runtime::notify(&runtime::Observer::freed, *allocation, std::nullopt);
  }
  if (!runtime::release(allocation)) {
    refuse_at(allocation->start, Status::invalid_value, "another thread has freed {}",
              describe(*allocation));
  }
}

std::shared_ptr<runtime::Allocation> allocation_from(Address start,
                                                     std::initializer_list<Kind> kinds,
                                                     Status otherwise) {
  auto allocation = backend().allocations.find(start);
  if (!allocation)
    refuse_at(start, otherwise, "nothing is allocated or registered at {:#x}, or no longer", start);
  if (allocation->start != start) {
    refuse_at(start, Status::invalid_value, "{:#x} lies {} bytes into {}", start,
              start - allocation->start, describe(*allocation));
  }
  // Whatever a pool or a graph allocates is freed as device memory is.
  if (std::ranges::count(kinds, allocation->kind) == 0 &&
      ((!allocation->pool && !allocation->in_graph) ||
       std::ranges::count(kinds, Kind::device) == 0)) {
    refuse_at(start, otherwise, "{} is not of a kind that this call takes", describe(*allocation));
  }
  if (allocation->api != runtime::Api::vendor) {
    refuse_at(start, otherwise, "{} belongs to a pitchwise::Buffer", describe(*allocation));
  }
  return allocation;
}

void allocate_device(Address* pointer, std::size_t size) {
  required(pointer, "the output");
  if (size == 0 && !dialect().memory.allocates_no_bytes)
    refuse(Status::invalid_value, "the size is 0");
  *pointer = allocate(Kind::device, size);
}

void allocate_pitched(Address* pointer, std::size_t* pitch, std::size_t width, std::size_t height,
                      unsigned element_size) {
  required(pointer, "the output");
  required(pitch, "pitch");
  if (width == 0 || height == 0 || (element_size != 4 && element_size != 8 && element_size != 16)) {
    refuse(Status::invalid_value,
           "width ({}) and height ({}) must not be 0, and the element size ({}) must be 4, 8 or 16",
           width, height, element_size);
  }
  *pointer = allocate_rows(*pitch, width, height);
}

void allocate_managed(Address* pointer, std::size_t size, unsigned flags) {
  required(pointer, "the output");
  if (size == 0 || (flags != 1 && flags != 2)) {
    refuse(Status::invalid_value,
           "the size ({}) must not be 0, and flags ({:#x}) must be global (1) or host (2)", size,
           flags);
  }
  *pointer = allocate(Kind::managed, size, flags);
}

void allocate_pinned(Address* pointer, std::size_t size, unsigned flags) {
  required(pointer, "the output");
  check_flags(flags, dialect().memory.pinned_flags);
  if (flags >> 30 == 3) refuse(Status::invalid_value, "flags ({:#x}) is coherent and not", flags);
  *pointer = allocate(Kind::pinned, size, flags);
}

void allocate_pinned_plainly(Address* pointer, std::size_t size) {
  allocate_pinned(pointer, size, 0);
}

void free_device(Address pointer) {
  if (dialect().memory.free_takes_pinned) {
    return free_allocation(pointer, {Kind::device, Kind::managed, Kind::pinned});
  }
  free_allocation(pointer, {Kind::device, Kind::managed});
}

void free_pinned(Address pointer) { free_allocation(pointer, {Kind::pinned}); }

void register_host(Address pointer, std::size_t size, unsigned flags) {
  check_flags(flags, dialect().memory.register_flags);
  const auto& context = live_context();
  runtime::check_unsafe_call();
  runtime::register_range(
      pointer,
      {.size = size, .device = &context->device, .context = context.get(), .flags = flags});
}

void unregister_host(Address pointer) {
  if (pointer == 0) refuse(Status::invalid_value, "the pointer is null");
  wait_and_free(allocation_from(pointer, {Kind::registered}, Status::not_registered));
}

void get_memory_info(std::size_t* free, std::size_t* total) {
  const runtime::Device& device = current_context().device;
  if (free != nullptr) *free = device.memory_free();
  if (total != nullptr) *total = device.memory_size();
}

void prefetch(Address pointer, std::size_t size, Location location, unsigned flags, Handle stream) {
  stream_for(stream);
  check_flags(flags, 0);
  check_managed(pointer, size);
  check_location(location);
}

void prefetch_to_device(Address pointer, std::size_t size, int device, Handle stream) {
  prefetch(pointer, size, location_of(device), 0, stream);
}

void advise(Address pointer, std::size_t size, int advice, Location location) {
  check_managed(pointer, size);

  if ((advice < 1 || advice > 6) && !dialect().memory.extra_advice.has(advice)) {
    refuse(Status::invalid_value, "advice {} is unknown", advice);
  }
  // The others name no place.
  if (advice == 3 || advice == 5 || advice == 6) check_location(location);
}

void advise_for_device(Address pointer, std::size_t size, int advice, int device) {
  advise(pointer, size, advice, location_of(device));
}

void attach_to_stream(Handle stream, Address pointer, std::size_t size, unsigned flags) {
  const bool on_legacy = stream_for(stream)->kind() == runtime::Stream::Kind::legacy;
  const auto allocation = allocation_from(pointer, {Kind::managed});
  if (size != 0 && size != allocation->size) {
    refuse(Status::invalid_value, "the length ({}) is neither 0 nor that of the allocation ({})",
           size, allocation->size);
  }
  if (flags != 1 && flags != 2 && (flags != 4 || on_legacy)) {
    refuse(Status::invalid_value,
           "flags ({:#x}) is not global (1), host (2) or, off the legacy stream, single (4)",
           flags);
  }
}

}  // namespace pitchwise::abi
