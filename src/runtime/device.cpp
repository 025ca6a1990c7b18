#include "runtime/device.hpp"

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
  native_pool = make_pool(Api::native);
  default_pool = current_pool = make_pool(Api::vendor);
  auto& all = backend_list();
  if (std::ranges::find(all, &backend) == all.end()) all.insert(all.begin(), &backend);
}

Backing Device::take(Kind kind, std::size_t size) {
  if (is_budgeted(kind) && size > memory_free()) {
    for (const auto& weak : pools_) {
      if (const auto pool = weak.lock()) pool->trim_to(0);
    }
    if (size > memory_free()) {
      refuse(Status::out_of_memory, "{} bytes are wanted, but device {} has {} of its {} free",
             size, ordinal_, memory_free(), memory_size_);
    }
  }
  Backing block = backend_.allocate(kind, size);
  if (!block) refuse(Status::out_of_memory, "the host has no room for {} bytes", size);
  if (is_budgeted(kind)) used_ += size;
  return block;
}

void Device::refund(Kind kind, std::size_t size) {
  if (is_budgeted(kind)) used_ -= size;
}

std::shared_ptr<Pool> Device::make_pool(Api api) {
  std::erase_if(pools_, [](const auto& pool) { return pool.expired(); });
  auto pool = std::make_shared<Pool>(*this, api);
  pools_.push_back(pool);
  return pool;
}

void Device::trim_pools(Api api) {
  for (const auto& weak : pools_) {
    const auto pool = weak.lock();
    if (pool && pool->api == api) pool->trim_to(pool->release_threshold);
  }
}

}  // namespace pitchwise::runtime
