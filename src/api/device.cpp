#include <map>

#include "api/devices.hpp"
#include "api/gpus.hpp"
#include "api/handles.hpp"
#include "api/views.hpp"
#include "base/settings.hpp"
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

const std::shared_ptr<runtime::Context>& context_named(std::string_view name) {
  constexpr std::string_view cuda = "cuda:";
  if (name.starts_with(cuda)) {
    const auto ordinal = base::parse_count(name.substr(cuda.size()));
    if (ordinal) return api::gpu_in(gpu::primary_context(*ordinal));
  }
  static auto* const contexts = new std::deque<std::shared_ptr<runtime::Context>>;
  for (runtime::Device& device : api::devices()) {
    const auto index = static_cast<std::size_t>(device.ordinal());
    if (contexts->size() == index) contexts->push_back(std::make_shared<runtime::Context>(device));
    if (name == api::device_name(device) || (index == 0 && name == "cpu:0"))
      return (*contexts)[index];
  }
  base::fail(
      ErrorCode::invalid_value,
      "there is no device \"{}\", only {}; PITCHWISE_DEVICES sets how many, and a GPU is cuda:N",
      name, fmt::format("{}", fmt::join(api::device_names(), ", ")));
}

}  // namespace

const Device::State& Device::State::of(const std::shared_ptr<runtime::Context>& context) {
  static auto* const states = new std::map<const runtime::Context*, State>;
  return states->try_emplace(context.get(), State{context}).first->second;
}

Device Device::open(std::string_view name) {
  return api::locked("Device::open", [&] { return Device(State::of(context_named(name))); });
}

Device Device::adopt_context(void* context) {
  return api::locked("Device::adopt_context", [&] {
    return Device(State::of(api::gpu_in(
        context != nullptr ? static_cast<gpu::ContextHandle>(context) : gpu::current_context())));
  });
}

std::string Device::name() const { return api::device_name(state_->context->device); }

DeviceInfo Device::info() const {
  const gpu::Backend* gpu = api::gpu_of(*state_->context);
  if (gpu == nullptr) return {.model = "Pitchwise software device"};
  return {.model = gpu->card().model, .software = gpu->card().is_drop_in};
}

std::size_t Device::memory_size() const { return state_->context->device.memory_size(); }

std::size_t Device::memory_free() const {
  return api::locked("Device::memory_free", [&] {
    const gpu::Backend* gpu = api::gpu_of(*state_->context);
    return gpu != nullptr ? gpu->memory().free : state_->context->device.memory_free();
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
      owner->allocation->block = state_->context->device.backend().pin(bounds);
    }
    return Buffer(memory, owner);
  });
}

std::shared_ptr<Stream::State> Stream::State::make(const std::shared_ptr<runtime::Context>& context,
                                                   const StreamOptions& options,
                                                   std::optional<void*> adopted) {
  const auto state = std::make_shared<State>();
  state->steering = api::steering_of(options);
  if (gpu::Backend* gpu = api::gpu_of(*context)) {
    state->gpu_queue = gpu->queue_on(
        adopted ? std::optional(static_cast<gpu::StreamHandle>(*adopted)) : std::nullopt);
  } else if (adopted) {
    base::fail(ErrorCode::not_supported, "{} is not a GPU", api::device_name(context->device));
  }
  state->stream = std::make_shared<runtime::Stream>(context, runtime::Stream::Kind::non_blocking, 0,
                                                    state->gpu_queue);
  return state;
}

Stream Device::stream() const { return stream({}); }

Stream Device::stream(const StreamOptions& options) const {
  return api::locked("Device::stream", [&] {
    return Stream(Stream::State::make(state_->context, options, std::nullopt));
  });
}

Stream Device::adopt_stream(void* handle, const StreamOptions& options) const {
  return api::locked("Device::adopt_stream",
                     [&] { return Stream(Stream::State::make(state_->context, options, handle)); });
}

void Device::wait() const {
  const api::Call call("Device::wait");
  state_->context->synchronize();
}

}  // namespace pitchwise
