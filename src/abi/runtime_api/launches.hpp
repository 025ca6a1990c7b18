// Launches that take a dim3, and a kernel's address on the host or a function of a PTX module.
#pragma once

#include "abi/common/functions.hpp"
#include "abi/runtime_api/types.hpp"

namespace pitchwise::abi::runtime_api {

void launch_over(Handle function, Dim3 grid, Dim3 block, void** arguments, std::size_t shared_bytes,
                 Handle stream);
void launch_cooperatively_over(Handle function, Dim3 grid, Dim3 block, void** arguments,
                               unsigned shared_bytes, Handle stream);
void launch_widely_configured(const WideLaunchConfig* config, Handle function, void** arguments);

/// The two halves of `<<<...>>>`: the caller leaves its configuration, and the kernel's stub takes
/// it. They nest, since an argument may launch a kernel too. They return a status.
int push_configuration(Dim3 grid, Dim3 block, std::size_t shared_bytes, Handle stream);
int pop_configuration(Dim3* grid, Dim3* block, std::size_t* shared_bytes, Handle* stream);

/// Fills a cudaFuncAttributes or a hipFuncAttributes, whose members differ only in order.
template <class Attributes>
void describe_function(Attributes& out, const Function& function) {
  const auto number = [&](int attribute) { return attribute_of(function, attribute); };
  const auto size = [&](int attribute) { return static_cast<std::size_t>(number(attribute)); };
  out = {};
  out.binaryVersion = number(binary_version);
  out.cacheModeCA = number(caches_in_l1);
  out.constSizeBytes = size(constant_size);
  out.localSizeBytes = size(local_size);
  out.maxDynamicSharedSizeBytes = number(most_dynamic_shared_size);
  out.maxThreadsPerBlock = number(most_threads);
  out.numRegs = number(register_count);
  out.preferredShmemCarveout = number(shared_carveout);
  out.ptxVersion = number(ptx_version);
  out.sharedSizeBytes = size(static_shared_size);
}

void get_registered_function(Handle* function, Address stub);

/// What a kernel node names its kernel by: its address on the host, if it has one.
Handle function_of_node(Handle node);

}  // namespace pitchwise::abi::runtime_api
