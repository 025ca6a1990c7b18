#include "runtime/memory.hpp"

#include <fmt/format.h>

#include "base/checked.hpp"
#include "base/pages.hpp"
#include "runtime/observer.hpp"
#include "runtime/pool.hpp"
#include "runtime/status.hpp"
#include "runtime/stream.hpp"

namespace pitchwise::runtime {
namespace {

// The back ends whose streams may use an allocation. A drop-in's is used only by its own back end.
std::span<Backend* const> users_of(const Allocation& allocation) {
  const std::span all = backends();
  if (allocation.api == Api::native) return all;
  return {std::ranges::find(all, &allocation.device->backend()), 1};
}

std::vector<SyncPoint> work_that_may_use(const Allocation& allocation) {
  std::vector<SyncPoint> points;
  for (Backend* backend : users_of(allocation)) {
    std::ranges::move(backend->busy_streams.unfinished_work(), std::back_inserter(points));
  }
  return points;
}

Api api_of(const Context* context) { return context != nullptr ? context->api : Api::native; }

// Whether no command holds it. use_count() alone is a relaxed load; dropping the temporary is an
// acquire, which orders this thread after those that have used the memory.
bool is_unused(const std::shared_ptr<Allocation>& allocation) {
  return AllocationRef(allocation).use_count() == 2;
}

void revoke(const std::shared_ptr<Allocation>& allocation) {
  for (const SyncPoint& end : work_that_may_use(*allocation)) {
    if (is_unused(allocation)) return;
    await({&end, 1}, WaitMode::unless_blocked, Guarantee::none);
  }
  *allocation->revoked = true;
  // A command may have started just before that.
  await(work_that_may_use(*allocation), WaitMode::until_stalled, Guarantee::none);
}

}  // namespace

std::shared_ptr<Allocation> allocate(Allocation request) {
  request.api = api_of(request.context);
  // These can be exported, and that works on whole pages.
  const bool needs_own_pages =
      request.api == Api::vendor && request.kind == Kind::device && !request.of_module;
  request.backing = request.device->take(request.kind, request.size, needs_own_pages);
  request.backing_size = request.size;
  return add_allocation(std::move(request));
}

Backing take_pages(Backend& backend, std::size_t size, std::size_t alignment) {
  const base::Checked padded = base::Checked(size) + alignment;
  const Backing block = padded.fits() ? backend.allocate(Kind::device, padded.value()) : nullptr;
  if (!block) refuse(Status::out_of_memory, "the host has no room for {} bytes of addresses", size);
  const plan::Address start = base::round_up(plan::address_of(block.get()), alignment);
  return make_remappable({block, reinterpret_cast<std::byte*>(start)}, size);
}

Backing make_remappable(Backing block, std::size_t size) {
  std::byte* const start = block.get();
  return {start, [block = std::move(block), size](std::byte* pages) {
            base::map_private(plan::address_of(pages), size, base::Protection::read_write);
          }};
}

std::shared_ptr<Allocation> register_range(plan::Address start, Allocation request) {
  if (start == 0 || request.size == 0 || !plan::fits_after(start, request.size)) {
    refuse(Status::invalid_value, "{} bytes at {:#x} are no range of memory", request.size, start);
  }
  request.api = api_of(request.context);
  const plan::Bounds range{start, start + request.size};
  AllocationTable& own = request.device->backend().allocations;
  const auto shared = own.find(range);
  if (shared && shared->api != request.api) {
    if (request.api == Api::native) return nullptr;
    if (shared->kind == Kind::registered) {
      own.remove(shared);
      notify(&Observer::released, *shared);
      return register_range(start, std::move(request));
    }
  }
  bool is_reserved = false;
  for (const Backend* backend : users_of(request)) {
    is_reserved |= backend->reserves(range);
    const auto other = backend->allocations.find(range);
    if (!other) continue;
    refuse(other->kind == Kind::registered ? Status::already_registered : Status::invalid_value,
           "{} bytes at {:#x} overlap {} ({} bytes)", request.size, start, describe(*other),
           other->size);
  }
  if (is_reserved || !base::is_mapped(start, request.size)) {
    refuse(Status::invalid_value, "{} bytes at {:#x} are not all host memory", request.size, start);
  }
  request.kind = Kind::registered;
  request.start = start;
  request.revoked = std::make_shared<std::atomic<bool>>(false);
  return add_allocation(std::move(request));
}

std::shared_ptr<Allocation> add_allocation(Allocation allocation, const SyncPoint& from) {
  if (allocation.backing) allocation.start = plan::address_of(allocation.backing.get());
  allocation.id = fresh_id();
  auto entered = std::make_shared<Allocation>(std::move(allocation));
  entered->device->backend().allocations.add(entered);
  announce(*entered, from);
  return entered;
}

void announce(const Allocation& allocation, const SyncPoint& from) {
  if (is_observed(allocation, from)) notify(&Observer::allocated, allocation, from);
}

bool release(const std::shared_ptr<Allocation>& allocation,
             const std::optional<SyncPoint>& unused_from) {
  const std::shared_ptr<InGraph>& in_graph = allocation->in_graph;
  if (in_graph && !std::exchange(in_graph->is_live, false)) return false;
  const bool stays_listed = in_graph && in_graph->has_node;
  if (!stays_listed && !allocation->device->backend().allocations.remove(allocation)) return false;
  if (in_graph) allocation->device->graph_memory.now -= allocation->size;
  notify(&Observer::released, *allocation);
  for (Backend* user : users_of(*allocation)) user->busy_streams.retain_for_kernels(allocation);
  // The pool must not be left for a back end's thread to destroy.
  if (const auto pool = std::exchange(allocation->pool, nullptr)) {
    unused_from ? pool->recycle(*allocation, *unused_from) : pool->forget(*allocation);
  } else {
    allocation->device->refund(allocation->kind, allocation->backing_size);
  }
  if (allocation->kind == Kind::registered) revoke(allocation);
  return true;
}

void await_native_work(Backend& backend) {
  const auto is_native = [](const Stream& stream) { return stream.context()->api == Api::native; };
  await(backend.busy_streams.unfinished_work(is_native), WaitMode::unless_blocked, Guarantee::none);
}

void check_freeable(const Allocation& allocation) {
  if (allocation.of_module) {
    refuse_at(allocation.start, Status::invalid_value, "{} is a variable of a module",
              describe(allocation));
  }
  if (allocation.mappings || allocation.is_imported) {
    refuse_at(allocation.start, Status::invalid_value, "{} has a call of its own that ends it",
              describe(allocation));
  }
  if (allocation.in_graph && !allocation.in_graph->is_live) {
    refuse_at(allocation.start, Status::invalid_value,
              "{} has been freed, or its graph has not been launched", describe(allocation));
  }
}

void release_all_of(const Context& context) {
  std::vector<std::shared_ptr<Allocation>> owned;
  for (const auto& [end, allocation] : context.device.backend().allocations.all()) {
    if (allocation->context == &context) owned.push_back(allocation);
  }
  for (const auto& allocation : owned) release(allocation);
}

std::shared_ptr<Allocation> allocation_at(plan::Address address) {
  for (const Backend* backend : backends()) {
    if (auto allocation = backend->allocations.find(address)) return allocation;
  }
  return nullptr;
}

std::string describe(const Allocation& allocation) {
  if (!allocation.label.empty()) return fmt::format("\"{}\"", allocation.label);
  constexpr std::array names{"device allocation", "array", "managed allocation",
                             "pinned allocation", "registered range"};
  return fmt::format("the {} at {:#x}",
                     allocation.noun != nullptr ? allocation.noun
                                                : names[static_cast<std::size_t>(allocation.kind)],
                     allocation.start);
}

}  // namespace pitchwise::runtime
