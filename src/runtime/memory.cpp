#include "runtime/memory.hpp"

#include <fmt/format.h>

#include <map>

#include "base/pages.hpp"
#include "runtime/observer.hpp"
#include "runtime/pool.hpp"
#include "runtime/status.hpp"
#include "runtime/stream.hpp"

namespace pitchwise::runtime {
namespace {

struct Registry {
  /// By the address past each one's end, so that upper_bound() finds the only candidate.
  std::map<plan::Address, std::shared_ptr<Allocation>> allocations;
  std::vector<const Backend*> backends;
};

// Never destroyed: static destructors may free memory.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

// Whether no command holds it. Dropping a copy orders this thread after those that dropped theirs.
bool is_unused(const std::shared_ptr<Allocation>& allocation) {
  return Hold(allocation).use_count() == 2;
}

void revoke(const std::shared_ptr<Allocation>& allocation) {
  for (const Point& end : unfinished_work()) {
    if (is_unused(allocation)) return;
    await({&end, 1}, Patience::unless_blocked, Promise::none);
  }
  *allocation->revoked = true;
  // A command may have started just before that.
  await(unfinished_work(), Patience::while_moving, Promise::none);
}

}  // namespace

std::shared_ptr<Allocation> allocate(Allocation request) {
  request.block = request.device->take(request.kind, request.size);
  request.block_size = request.size;
  return enter(std::move(request));
}

std::shared_ptr<Allocation> register_range(plan::Address start, Allocation request) {
  if (start == 0 || request.size == 0 || !plan::fits_after(start, request.size)) {
    refuse(Status::invalid_value, "{} bytes at {:#x} are no range of memory", request.size, start);
  }
  const auto& allocations = registry().allocations;
  const auto next = allocations.upper_bound(start);
  if (next != allocations.end() && next->second->start < start + request.size) {
    const Allocation& other = *next->second;
    refuse(other.kind == Kind::registered ? Status::already_registered : Status::invalid_value,
           "{} bytes at {:#x} overlap {} ({} bytes)", request.size, start, describe(other),
           other.size);
  }
  if (is_reserved({start, start + request.size}) || !base::is_mapped(start, request.size)) {
    refuse(Status::invalid_value, "{} bytes at {:#x} are not all host memory", request.size, start);
  }
  request.kind = Kind::registered;
  request.start = start;
  request.revoked = std::make_shared<std::atomic<bool>>(false);
  return enter(std::move(request));
}

std::shared_ptr<Allocation> enter(Allocation allocation, const Point& from) {
  if (allocation.block) allocation.start = plan::address_of(allocation.block.get());
  allocation.id = fresh_id();
  auto entered = std::make_shared<Allocation>(std::move(allocation));
  registry().allocations.emplace(entered->end(), entered);
  notify(&Observer::allocated, *entered, from);
  return entered;
}

bool release(const std::shared_ptr<Allocation>& allocation,
             const std::optional<Point>& unused_from) {
  if (allocation_at(allocation->start) != allocation) return false;
  registry().allocations.erase(allocation->end());
  notify(&Observer::released, *allocation);
  keep_for_kernels(allocation);
  // The pool must not be left for a back end's thread to destroy.
  if (const auto pool = std::exchange(allocation->pool, nullptr)) {
    unused_from ? pool->recycle(*allocation, *unused_from) : pool->forget(*allocation);
  } else {
    allocation->device->refund(allocation->kind, allocation->block_size);
  }
  if (allocation->kind == Kind::registered) revoke(allocation);
  return true;
}

void check_freeable(const Allocation& allocation) {
  if (allocation.of_module) {
    refuse(Status::invalid_value, "{} is a variable of a module", describe(allocation));
  }
}

void release_all_of(const Context& context) {
  std::vector<std::shared_ptr<Allocation>> owned;
  for (const auto& [end, allocation] : registry().allocations) {
    if (allocation->context == &context) owned.push_back(allocation);
  }
  for (const auto& allocation : owned) release(allocation);
}

std::shared_ptr<Allocation> allocation_at(plan::Address address) {
  const auto& allocations = registry().allocations;
  const auto next = allocations.upper_bound(address);
  return next != allocations.end() && next->second->start <= address ? next->second : nullptr;
}

std::vector<Hold> all_allocations() {
  std::vector<Hold> all;
  for (const auto& [end, allocation] : registry().allocations) all.push_back(allocation);
  return all;
}

bool is_reserved(plan::Bounds range) {
  return std::ranges::any_of(registry().backends,
                             [&](const Backend* backend) { return backend->reserves(range); });
}

void watch_reservations_of(const Backend& backend) {
  auto& backends = registry().backends;
  if (std::ranges::find(backends, &backend) == backends.end()) backends.push_back(&backend);
}

std::string describe(const Allocation& allocation) {
  if (!allocation.label.empty()) return fmt::format("\"{}\"", allocation.label);
  constexpr std::array names{"device allocation", "array", "managed allocation",
                             "pinned allocation", "registered range"};
  return fmt::format("the {} at {:#x}", names[static_cast<std::size_t>(allocation.kind)],
                     allocation.start);
}

}  // namespace pitchwise::runtime
