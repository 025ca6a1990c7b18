#include "runtime/pool.hpp"

#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"
#include "runtime/stream.hpp"

namespace pitchwise::runtime {
namespace {

void check_not_capturing(const Stream& stream) {
  if (stream.capturing()) {
    refuse(Status::not_supported, "allocations and frees cannot be captured in a graph");
  }
}

}  // namespace

Pool::~Pool() {
  std::erase(device.pools_, this);
  device.refund(kind, reserved.now);
}

std::shared_ptr<Allocation> Pool::allocate(std::size_t size, Stream& stream, std::string label) {
  check_not_capturing(stream);
  Allocation allocation{.kind = kind, .size = size, .device = &device, .label = std::move(label)};
  allocation.api = api;
  allocation.pool = shared_from_this();
  // A checker needs a place of its own for it, or on an idle stream it would precede all work.
  if (checked() && stream.backend().is_observable()) stream.submit(Fence{});
  const SyncPoint now = stream.mark();
  reserve(allocation, now);
  used.add(size);
  return add_allocation(std::move(allocation), now);
}

void Pool::reserve(Allocation& allocation, const SyncPoint& now) {
  const std::size_t size = allocation.size;
  const auto reuse_up_to = [&](std::size_t largest) {
    for (auto spare = spares_.lower_bound(size); spare != spares_.end() && spare->first <= largest;
         ++spare) {
      const SyncPoint& from = spare->second.from;
      if (from.queue != now.queue && !(reuse[1] && is_settled(from))) continue;
      allocation.backing_size = spare->first;
      // A checker knows a stale pointer only if the block comes back at other addresses.
      const bool moves = checked() && device.backend().is_observable();
      allocation.backing = moves ? device.backend().allocate(kind, spare->first) : nullptr;
      if (!allocation.backing) allocation.backing = std::move(spare->second.backing);
      spares_.erase(spare);
      return true;
    }
    return false;
  };
  const auto pool_is_full = [&] {
    return max_size != 0 && (size > max_size || reserved.now > max_size - size);
  };
  const auto short_of_room = [&] {
    return pool_is_full() || (is_budgeted(kind) && size > device.memory_free());
  };

  if (size <= base::max_bytes && reuse_up_to(2 * size)) return;
  trim_to(short_of_room() ? 0 : release_threshold);
  if (short_of_room()) {
    if (reuse_up_to(base::max_bytes)) return;
    // Blocks that are too small make room once their frees have been reached.
    std::vector<SyncPoint> frees;
    for (const auto& [bytes, spare] : spares_) frees.push_back(spare.from);
    await(frees, WaitMode::unless_blocked, Guarantee::none);
    trim_to(0);
  }
  if (pool_is_full()) {
    refuse(Status::out_of_memory, "{} bytes are wanted, but the pool has reserved {} of its {}",
           size, reserved.now, max_size);
  }
  allocation.backing = device.take(kind, size);
  allocation.backing_size = size;
  reserved.add(size);
}

void Pool::recycle(const Allocation& allocation, SyncPoint point) {
  spares_.emplace(allocation.backing_size, Spare{allocation.backing, std::move(point)});
  used.now -= allocation.size;
}

void Pool::forget(const Allocation& allocation) {
  used.now -= allocation.size;
  reserved.now -= allocation.backing_size;
  device.refund(kind, allocation.backing_size);
}

void Pool::trim_to(std::size_t bytes) {
  for (auto spare = spares_.begin(); spare != spares_.end() && reserved.now > bytes;) {
    if (!reached(spare->second.from)) {
      ++spare;
      continue;
    }
    reserved.now -= spare->first;
    device.refund(kind, spare->first);
    spare = spares_.erase(spare);
  }
}

void free_in_order(const std::shared_ptr<Allocation>& allocation, Stream& stream) {
  check_not_capturing(stream);
  check_freeable(*allocation);
  free_at(allocation, stream.mark());
}

void free_at(const std::shared_ptr<Allocation>& allocation, const SyncPoint& point) {
  if (is_observed(*allocation, point)) notify(&Observer::freed, *allocation, std::optional(point));
  release(allocation, point);
}

}  // namespace pitchwise::runtime
