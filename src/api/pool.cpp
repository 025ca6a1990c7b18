// Pools, and allocating in a stream's order.
#include "runtime/pool.hpp"

#include "api/handles.hpp"
#include "runtime/memory.hpp"

namespace pitchwise {
namespace {

detail::Allocated allocate_from(runtime::Pool& pool, runtime::Stream& stream,
                                std::size_t element_size, const Shape& shape,
                                const BufferOptions& options) {
  return api::locked("Stream::allocate", [&] {
    stream.queue().check_not_captured();
    if (options.memory != Memory::device) {
      base::fail(ErrorCode::invalid_value, "a pool holds only Memory::device");
    }
    return api::allocate_buffer(element_size, shape, options, [&](std::size_t bytes, auto& owner) {
      owner.allocation = pool.allocate(bytes, stream, options.label);
    });
  });
}

}  // namespace

struct Pool::State {
  explicit State(runtime::Device& device)
      : pool(std::make_shared<runtime::Pool>(device, runtime::Api::native)) {}
  // Buffers may keep the pool, but nothing will reuse its memory.
  ~State() {
    const runtime::Lock lock;
    std::exchange(pool, nullptr)->release_threshold = 0;
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  std::shared_ptr<runtime::Pool> pool;
};

Pool Device::pool(const PoolOptions& options) const {
  const runtime::Lock lock;
  const auto state = std::make_shared<Pool::State>(state_->context->device);
  state->pool->release_threshold = options.release_threshold;
  state->pool->max_size = options.max_size;
  return Pool(state);
}

std::size_t Pool::used() const {
  const runtime::Lock lock;
  return state_->pool->used.now;
}

std::size_t Pool::reserved() const {
  const runtime::Lock lock;
  return state_->pool->reserved.now;
}

void Pool::trim(std::size_t bytes) const {
  const runtime::Lock lock;
  state_->pool->trim_to(bytes);
}

detail::Allocated Stream::allocate_bytes(std::size_t element_size, const Shape& shape,
                                         const BufferOptions& options) const {
  runtime::Stream& stream = *state_->stream;
  return allocate_from(*stream.context()->device.native_pool, stream, element_size, shape, options);
}

detail::Allocated Stream::allocate_bytes(const Pool& pool, std::size_t element_size,
                                         const Shape& shape, const BufferOptions& options) const {
  return allocate_from(*pool.state_->pool, *state_->stream, element_size, shape, options);
}

void Stream::free(const Buffer& buffer) const {
  api::locked("Stream::free", [&] {
    state_->stream->queue().check_not_captured();
    const auto allocation = buffer.owner_ ? buffer.owner_->allocation : nullptr;
    if (!allocation) return;
    if (allocation->kind != runtime::Kind::device) {
      base::fail(ErrorCode::invalid_value, "{} is not Memory::device", describe(*allocation));
    }
    if (runtime::allocation_at(allocation->start) != allocation) {
      base::fail(ErrorCode::invalid_value, "{} has been freed already", describe(*allocation));
    }
    runtime::free_in_order(allocation, *state_->stream);
  });
}

}  // namespace pitchwise
