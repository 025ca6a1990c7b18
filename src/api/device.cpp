#include "api/devices.hpp"
#include "api/handles.hpp"
#include "api/views.hpp"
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
  owner.array = runtime::arrays().give(array);
}

}  // namespace

Device Device::open(std::string_view name) {
  return api::locked("Device::open", [&] {
    static auto* const states = new std::deque<State>;
    for (runtime::Device& device : api::devices()) {
      const auto index = static_cast<std::size_t>(device.ordinal());
      if (states->size() == index) states->push_back({std::make_shared<runtime::Context>(device)});
      if (name == api::device_name(device.ordinal()) || (index == 0 && name == "cpu:0")) {
        return Device((*states)[index]);
      }
    }
    base::fail(ErrorCode::invalid_value,
               "there is no device \"{}\", only {}; PITCHWISE_DEVICES sets how many", name,
               fmt::format("{}", fmt::join(api::device_names(), ", ")));
  });
}

std::string Device::name() const { return api::device_name(state_->context->device.ordinal()); }

std::size_t Device::memory_size() const { return state_->context->device.memory_size(); }

std::size_t Device::memory_free() const {
  const runtime::Lock lock;
  return state_->context->device.memory_free();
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
    }
    return Buffer(memory, owner);
  });
}

Stream Device::stream() const {
  const runtime::Lock lock;
  return Stream(std::make_shared<Stream::State>(Stream::State{
      std::make_shared<runtime::Stream>(state_->context, runtime::Stream::Kind::non_blocking)}));
}

void Device::wait() const {
  const runtime::Lock lock;
  state_->context->synchronize();
}

}  // namespace pitchwise
