#include "abi/common/launches.hpp"

#include "abi/common/devices.hpp"
#include "abi/common/functions.hpp"
#include "abi/common/nodes.hpp"
#include "abi/common/occupancy.hpp"
#include "abi/common/streams.hpp"

namespace pitchwise::abi {
namespace {

// A node's own copy of its arguments, for queries.
struct StoredLaunch {
  NodeLaunch shown;
  std::vector<std::byte> bytes;
  std::vector<void*> pointers = {};
};

std::span<const std::byte> buffer_in(void** extra) {
  enum : Address { buffer_key = 1, size_key = 2 };
  const Address end_key = dialect().kernels.end_of_extra;
  const std::byte* buffer = nullptr;
  const std::size_t* size = nullptr;
  for (; plan::address_of(*extra) != end_key; extra += 2) {
    const Address key = plan::address_of(*extra);
    if (key == buffer_key) {
      buffer = static_cast<const std::byte*>(extra[1]);
    } else if (key == size_key) {
      size = static_cast<const std::size_t*>(extra[1]);
    } else {
      refuse(Status::invalid_value, "key {:#x} in extra is unknown", key);
    }
  }
  return {buffer, buffer != nullptr ? required(size, "the size of the buffer in extra") : 0};
}

void set_arguments(runtime::Launch& launch, const base::KernelInfo& kernel,
                   const LaunchRequest& request) {
  if (request.arguments != nullptr && request.extra != nullptr) {
    refuse(Status::invalid_value, "both kernelParams and extra are given");
  }
  const auto buffer =
      request.extra != nullptr ? buffer_in(request.extra) : std::span<const std::byte>();
  // A struct of the arguments may end in padding.
  if (!dialect().kernels.extra_may_be_longer &&
      buffer.size() > base::round_up(kernel.parameter_bytes, alignof(std::max_align_t))) {
    refuse(Status::out_of_resources, "the buffer in extra has {} bytes, and {} takes {}",
           buffer.size(), kernel.name, kernel.parameter_bytes);
  }
  for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
    const auto [offset, size] = kernel.parameters[index];
    if (request.arguments == nullptr && offset + size > buffer.size()) {
      refuse(Status::invalid_value, "parameter {} of {} ends at byte {}, and {} bytes are given",
             index, kernel.name, offset + size, buffer.size());
    }
    set_argument(launch, index,
                 request.arguments != nullptr ? request.arguments[index] : &buffer[offset], size);
  }
}

void check_resources(const Function& function, const LaunchRequest& request) {
  const auto& [grid, block, shared_bytes] = request.shape;
  const int allowed = attribute_of(function, most_dynamic_shared_size);
  if (std::cmp_greater(shared_bytes, allowed)) {
    refuse(Status::invalid_value,
           "{} bytes of dynamic shared memory are wanted, and {} allows {} until its attribute {} "
           "is set",
           shared_bytes, function.info().name, allowed, int{most_dynamic_shared_size});
  }
  if (!request.cooperative) return;
  const auto threads = static_cast<int>(base::volume(block));
  const int resident = blocks_per_processor(function, threads, shared_bytes) * processor_count();
  if (std::cmp_greater(base::volume(grid), resident)) {
    refuse(Status::cooperative_launch_too_large,
           "the grid has {} blocks, and the device holds {} of them at once", base::volume(grid),
           resident);
  }
}

runtime::Launch lower(const Function& function, const LaunchRequest& request,
                      const runtime::Context& context) {
  runtime::Launch launch = make_launch(function.loaded, function.index, request.shape, context);
  check_resources(function, request);
  set_arguments(launch, function.info(), request);
  return launch;
}

Work work_of(const Function& function, runtime::Launch launch) {
  const auto stored =
      std::make_shared<StoredLaunch>(StoredLaunch{{{function.handle, launch.shape, nullptr},
                                                   function.kernel ? function.kernel->handle : 0,
                                                   function.loaded->context().vendor_handle},
                                                  launch.parameters});
  for (const auto& parameter : function.info().parameters) {
    stored->pointers.push_back(stored->bytes.data() + parameter.offset);
  }
  stored->shown.request.arguments = stored->pointers.data();
  Work work = runtime::work_of(std::move(launch));
  work.parameters = stored;
  return work;
}

}  // namespace

void launch(const LaunchRequest& request, Handle stream, Handle start, Handle stop) {
  const auto target = stream_for(stream);
  const auto function = function_for(request.function, target->context());
  runtime::Launch command = lower(*function, request, *target->context());
  const auto before = start != 0 ? event_to_record(start, *target) : nullptr;
  const auto after = stop != 0 ? event_to_record(stop, *target) : nullptr;
  if (before) target->record(before);
  if (target->capturing()) {
    target->submit(work_of(*function, std::move(command)));
  } else {
    target->submit(std::move(command));
  }
  if (after) target->record(after);
}

bool read_attributes(const LaunchAttribute* attributes, unsigned count) {
  enum : unsigned { cooperative = 2, cluster = 4, last = 18 };
  // Events that fire during the kernel, updates by the device, and larger shared memory. All
  // others are hints, or allow an overlap that need not happen.
  constexpr std::array<unsigned, 4> unsupported{7, 12, 13, 18};
  bool is_cooperative = false;
  for (unsigned index = 0; index < count; ++index) {
    const auto& [id, value] = (&required(attributes, "attrs"))[index];
    if (id > last) refuse(Status::invalid_value, "launch attribute {} is unknown", id);
    if (id == cooperative) is_cooperative = value[0] != 0;
    if ((id == cluster && std::max({value[0], value[1], value[2]}) > 1) ||
        (std::ranges::count(unsupported, id) > 0 && value[0] != 0)) {
      refuse(Status::not_supported, "launch attribute {} asks for what the device lacks", id);
    }
  }
  return is_cooperative;
}

void launch_kernel(Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   Handle stream, void** arguments, void** extra) {
  launch({function,
          {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes},
          arguments,
          extra},
         stream);
}

void launch_cooperative_kernel(Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                               unsigned block_x, unsigned block_y, unsigned block_z,
                               unsigned shared_bytes, Handle stream, void** arguments) {
  launch({function,
          {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes},
          arguments,
          nullptr,
          true},
         stream);
}

void launch_configured_kernel(const LaunchConfig* config, Handle function, void** arguments,
                              void** extra) {
  const auto& [grid, block, shared_bytes, stream, attributes, count] = required(config, "config");
  launch(
      {function, {grid, block, shared_bytes}, arguments, extra, read_attributes(attributes, count)},
      stream);
}

Work launch_work(const LaunchRequest& request, const std::shared_ptr<runtime::Context>& context) {
  const auto function = function_for(request.function, context);
  return work_of(*function, lower(*function, request, function->loaded->context()));
}

const NodeLaunch& launch_of_node(Handle node) {
  const Work& work = work_of_node(node, Work::Kind::launch);
  return std::any_cast<const std::shared_ptr<StoredLaunch>&>(work.parameters)->shown;
}

}  // namespace pitchwise::abi
