#include "abi/cudart/calls.hpp"

#include "abi/common/arrays.hpp"
#include "abi/common/contexts.hpp"
#include "abi/common/functions.hpp"
#include "abi/common/launches.hpp"
#include "abi/common/pointers.hpp"
#include "abi/common/registration.hpp"
#include "abi/runtime_api/launches.hpp"

namespace pitchwise::abi::cudart {

void get_driver_version(int* version) { required(version, "the output") = cuda_dialect.version; }

void init_device(int device, unsigned device_flags, unsigned flags) {
  constexpr unsigned device_flags_are_valid = 1;
  check_flags(flags, device_flags_are_valid);
  if (flags == device_flags_are_valid) set_primary_flags(device, device_flags);
  ensure_open(*primary_context(device));
}

void get_all_pointer_attributes(PointerAttributes* attributes, Address pointer) {
  constexpr int no_device = -2;
  PointerAttributes& out = required(attributes, "the output");
  const auto allocation = vendor_allocation_at(pointer);
  if (!allocation) {
    out = {.type = 0, .device = no_device, .devicePointer = 0, .hostPointer = pointer};
    return;
  }
  const bool host_reaches_it = allocation->kind == runtime::Kind::managed || allocation->on_host();
  out = {.type = memory_type_of(*allocation),
         .device = allocation->device->ordinal(),
         .devicePointer = pointer,
         .hostPointer = host_reaches_it ? pointer : 0};
}

void free_array(Handle array) {
  if (array != 0) destroy_array(array);
}

void end_registration(Handle /*binary*/) {}

void get_registered_kernel(Handle* kernel, Address stub) {
  Handle& out = required(kernel, "the output");
  const auto found = registered_kernel(stub);
  if (!found) refuse(Status::invalid_function, "{:#x} is not a __global__ function", stub);
  out = found->handle;
}

void get_function_attributes(FunctionAttributes* attributes, Handle function) {
  runtime_api::describe_function(required(attributes, "the output"), *function_for(function));
}

Work kernel_work(const KernelNode* parameters) {
  const auto& [function, grid, block, shared_bytes, arguments, extra] =
      required(parameters, "the parameters");
  return launch_work({function, {grid, block, shared_bytes}, arguments, extra});
}

Work any_work(const AnyNode* parameters) {
  return typed_work<FillNode, fill_work, KernelNode, kernel_work, runtime_api::hipMemcpy3DParms>(
      parameters);
}

void get_kernel_parameters(Handle node, KernelNode* parameters) {
  const LaunchRequest& request = launch_of_node(node).request;
  const auto& [grid, block, shared_bytes] = request.shape;
  required(parameters, "the output") = {runtime_api::function_of_node(node),
                                        grid,
                                        block,
                                        static_cast<unsigned>(shared_bytes),
                                        request.arguments,
                                        nullptr};
}

}  // namespace pitchwise::abi::cudart
