#include "runtime/device.hpp"

#include "base/pages.hpp"
#include "runtime/pool.hpp"
#include "runtime/status.hpp"

namespace pitchwise::runtime {

namespace {

// Never destroyed: static destructors may free memory.
std::vector<Backend*>& backend_list() {
  static auto* const instance = new std::vector<Backend*>;
  return *instance;
}

}  // namespace

std::span<Backend* const> backends() { return backend_list(); }

Device::Device(Backend& backend, std::string name, int ordinal, std::size_t memory_size)
    : backend_(backend), name_(std::move(name)), ordinal_(ordinal), memory_size_(memory_size) {
  native_pool = std::make_shared<Pool>(*this, Api::native);
  default_pool = current_pool = std::make_shared<Pool>(*this, Api::vendor);
  if (backend.device_count++ == 0) backend_list().insert(backend_list().begin(), &backend);
}

void Device::make_room(std::size_t size) {
  if (size <= memory_free()) return;
  for (Pool* pool : pools_) pool->trim_to(0);
  if (size > memory_free()) {
    refuse(Status::out_of_memory, "{} bytes are wanted, but device {} has {} of its {} free", size,
           ordinal_, memory_free(), memory_size_);
  }
}

Backing Device::take(Kind kind, std::size_t size, bool needs_own_pages) {
  if (is_budgeted(kind)) make_room(size);
  Backing block =
      backend_.allocate(kind, needs_own_pages ? std::max(size, base::page_size()) : size);
  if (!block) refuse(Status::out_of_memory, "the host has no room for {} bytes", size);
  charge(kind, size);
  return block;
}

void Device::charge(Kind kind, std::size_t size) {
  if (is_budgeted(kind)) used_ += size;
}

void Device::refund(Kind kind, std::size_t size) {
  if (is_budgeted(kind)) used_ -= size;
}

void Device::trim_pools(Api api) {
  for (Pool* pool : pools_) {
    if (pool->api == api) pool->trim_to(pool->release_threshold);
  }
}

}  // namespace pitchwise::runtime
