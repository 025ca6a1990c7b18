// What can be asked of, and set for, a function or a kernel.
#pragma once

#include "abi/common/libraries.hpp"

namespace pitchwise::abi {

/// CUfunction_attribute, hipFunction_attribute. CUDA's later ones are about clusters.
enum FunctionAttribute : int {
  most_threads,
  static_shared_size,
  constant_size,
  local_size,
  register_count,
  ptx_version,
  binary_version,
  caches_in_l1,
  most_dynamic_shared_size,
  shared_carveout,
};

int attribute_of(const Function& function, int attribute);

void get_function_attribute(int* value, int attribute, Handle function);
void set_function_attribute(Handle function, int attribute, int value);
void get_kernel_attribute(int* value, int attribute, Handle kernel, int device);
void set_kernel_attribute(int attribute, int value, Handle kernel, int device);

/// These are checked, and change nothing.
void set_function_cache_config(Handle function, int config);
void set_function_shared_memory_config(Handle function, int config);
void set_kernel_cache_config(Handle kernel, int config, int device);

/// These take a function or a kernel. The name lives as long as that does.
void get_function_name(const char** name, Handle function);
void get_parameter_count(Handle function, std::size_t* count);
void get_parameter(Handle function, std::size_t index, std::size_t* offset, std::size_t* size);

void get_function_module(Handle* module, Handle function);
/// A function is loaded with its module.
void load_function(Handle function);
void get_function_state(int* state, Handle function);

}  // namespace pitchwise::abi
