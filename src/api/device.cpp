#include <map>

#include "api/handles.hpp"
#include "api/views.hpp"
#include "platform/devices.hpp"
#include "runtime/memory.hpp"

namespace pitchwise {
namespace {

static_assert(static_cast<int>(Memory::registered) == static_cast<int>(runtime::Kind::registered),
              "the two list the same kinds in the same order");

void allocate_array(runtime::Device& device, std::size_t element_size, const Shape& shape,
                    const BufferOptions& options, detail::Owner& owner) {
  const std::size_t rank = shape.size();
  if (rank == 0 || rank > 3 || options.pitched) {
    base::fail(ErrorCode::invalid_value,
               "an array has 1 to 3 axes and is not pitched, but this has shape {}{}",
               api::show(shape), options.pitched ? " and is" : "");
  }
  const auto array = runtime::make_array({.element_size = element_size,
                                          .width = shape[rank - 1],
                                          .height = rank > 1 ? shape[rank - 2] : 0,
                                          .depth = rank > 2 ? shape[0] : 0},
                                         device, nullptr, options.label);
  owner.allocation = array->allocation;
  owner.array = runtime::arrays(runtime::Api::native).add_owned(array);
}

}  // namespace

const Device::State& Device::State::of(const std::shared_ptr<runtime::Context>& context) {
  static auto* const states = new std::map<const runtime::Context*, State>;
  return states->try_emplace(context.get(), State{context}).first->second;
}

Device Device::open(std::string_view name) {
  const bool is_query = true;  // programs try a GPU, and fall back on the CPU
  return api::locked(
      "Device::open", [&] { return Device(State::of(platform::context_named(name))); }, is_query);
}

Device Device::adopt_context(void* context) {
  return api::locked("Device::adopt_context",
                     [&] { return Device(State::of(platform::context_adopting(context))); });
}

std::string Device::name() const { return state_->context->device.name(); }

DeviceInfo Device::info() const {
  const auto [model, software] = state_->context->device.backend().describe();
  return {.model = model, .software = software};
}

std::size_t Device::memory_size() const { return state_->context->device.memory_size(); }

std::size_t Device::memory_free() const {
  return api::locked("Device::memory_free", [&] {
    const runtime::Device& device = state_->context->device;
    return device.backend().memory_free().value_or(device.memory_free());
  });
}

detail::Allocated Device::allocate_bytes(std::size_t element_size, const Shape& shape,
                                         const BufferOptions& options) const {
  return api::locked("Device::allocate", [&] {
    if (options.memory < Memory::device || options.memory >= Memory::registered) {
      base::fail(ErrorCode::invalid_value,
                 "options.memory ({}) is not a kind that can be allocated; pin() registers memory",
                 static_cast<int>(options.memory));
    }
    runtime::Device& device = state_->context->device;
    return api::allocate_buffer(element_size, shape, options, [&](std::size_t bytes, auto& owner) {
      if (options.memory == Memory::array) {
        return allocate_array(device, element_size, shape, options, owner);
      }
      owner.allocation = runtime::allocate({.kind = static_cast<runtime::Kind>(options.memory),
                                            .size = bytes,
                                            .device = &device,
                                            .label = options.label});
    });
  });
}

Buffer Device::allocate(std::size_t element_size, const Shape& shape,
                        const BufferOptions& options) const {
  detail::Allocated made = allocate_bytes(element_size, shape, options);
  return {View::untyped(made.data, element_size, shape, made.strides), std::move(made.owner)};
}

Buffer Device::pin(const View& memory, std::string label) const {
  return api::locked("Device::pin", [&] {
    const auto owner = std::make_shared<detail::Owner>();
    const plan::Bounds bounds = api::bounds_of(memory);
    if (bounds.low != bounds.high) {
      owner->allocation = runtime::register_range(bounds.low, {.size = bounds.high - bounds.low,
                                                               .device = &state_->context->device,
                                                               .label = std::move(label)});
      owner->pinned_with = &state_->context->device.backend();
      if (owner->allocation) owner->allocation->backing = owner->pinned_with->pin(bounds);
    }
    return Buffer(memory, owner);
  });
}

std::shared_ptr<Stream::State> Stream::State::make(const std::shared_ptr<runtime::Context>& context,
                                                   runtime::GpuOptions options,
                                                   std::shared_ptr<runtime::Queue> queue) {
  return std::make_shared<State>(
      State{.stream = std::make_shared<runtime::Stream>(
                context, runtime::Stream::Kind::non_blocking, 0, std::move(queue)),
            .gpu_options = options});
}

Stream Device::stream() const { return stream({}); }

Stream Device::stream(const StreamOptions& options) const {
  return api::locked("Device::stream", [&] {
    return Stream(Stream::State::make(state_->context, api::gpu_options_of(options)));
  });
}

Stream Device::adopt_stream(void* handle, const StreamOptions& options) const {
  return api::locked("Device::adopt_stream", [&] {
    const runtime::GpuOptions gpu_options = api::gpu_options_of(options);
    auto queue = state_->context->device.backend().adopt_queue(handle);
    if (!queue) base::fail(ErrorCode::not_supported, "{} is not a GPU", name());
    return Stream(Stream::State::make(state_->context, gpu_options, std::move(queue)));
  });
}

void Device::wait() const {
  const api::Call call("Device::wait");
  state_->context->synchronize();
}

}  // namespace pitchwise
