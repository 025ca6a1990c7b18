#include "abi/common/functions.hpp"

#include "abi/common/contexts.hpp"
#include "abi/common/devices.hpp"

namespace pitchwise::abi {
namespace {

bool is_about_clusters(int attribute) {
  return dialect().kernels.cluster_attributes.has(attribute);
}

int constant_bytes_of(const base::ModuleInfo& module) {
  std::size_t bytes = 0;
  for (const auto& variable : module.variables) bytes += variable.constant ? variable.size : 0;
  return static_cast<int>(bytes);
}

int attribute_of(const base::ModuleInfo& module, const base::KernelInfo& kernel,
                 const FunctionSettings& settings, int attribute) {
  const auto shared_bytes = static_cast<int>(kernel.shared_bytes);
  switch (attribute) {
    case most_threads:
      return static_cast<int>(kernel.required_block ? base::volume(*kernel.required_block)
                                                    : kernel.max_threads);
    case static_shared_size:
      return shared_bytes;
    case constant_size:
      return constant_bytes_of(module);
    case local_size:
      return static_cast<int>(kernel.local_bytes);
    case register_count:  // so many never limit the occupancy
      return limits::registers / limits::processor_threads;
    case ptx_version:
      return module.target;
    case binary_version:
      return capability();
    case most_dynamic_shared_size:
      return settings.dynamic_shared_bytes.value_or(static_cast<int>(module.default_shared_bytes) -
                                                    shared_bytes);
    case shared_carveout:
      return settings.carveout.value_or(-1);
    default:
      if (attribute == caches_in_l1 || is_about_clusters(attribute)) return 0;
      refuse(Status::invalid_value, "function attribute {} is unknown", attribute);
  }
}

void set_attribute(const base::KernelInfo& kernel, FunctionSettings& settings, int attribute,
                   int value) {
  const auto from = [&](int least, int most) {
    if (value < least || value > most) {
      refuse(Status::invalid_value, "attribute {} of {} goes from {} to {}, and cannot be {}",
             attribute, kernel.name, least, most, value);
    }
    return value;
  };
  if (attribute == most_dynamic_shared_size) {
    settings.dynamic_shared_bytes =
        from(0, limits::processor_shared_bytes - static_cast<int>(kernel.shared_bytes));
  } else if (attribute == shared_carveout) {
    settings.carveout = from(-1, 100);
  } else if (is_about_clusters(attribute)) {
    refuse(Status::not_supported, "attribute {} is about clusters, which the device lacks",
           attribute);
  } else {
    refuse(Status::invalid_value, "function attribute {} cannot be set", attribute);
  }
}

// A kernel needs no context for this.
const base::KernelInfo& info_of(Handle handle) {
  const auto kernel = tables().kernels.find(handle);
  return kernel ? kernel->info() : function_for(handle)->info();
}

}  // namespace

int attribute_of(const Function& function, int attribute) {
  FunctionSettings settings = function.settings;
  if (function.kernel) {
    const FunctionSettings& inherited =
        function.kernel->settings[function.loaded->context().device.ordinal()];
    if (!settings.dynamic_shared_bytes)
      settings.dynamic_shared_bytes = inherited.dynamic_shared_bytes;
    if (!settings.carveout) settings.carveout = inherited.carveout;
  }
  return attribute_of(function.loaded->program().info(), function.info(), settings, attribute);
}

void get_function_attribute(int* value, int attribute, Handle function) {
  required(value, "the output") = attribute_of(*function_for(function), attribute);
}

void set_function_attribute(Handle function, int attribute, int value) {
  const auto found = function_for(function);
  set_attribute(found->info(), found->settings, attribute, value);
}

void get_kernel_attribute(int* value, int attribute, Handle kernel, int device) {
  const auto found = kernel_for(kernel);
  required(value, "the output") =
      attribute_of(found->program->info(), found->info(),
                   found->settings[device_at(device).ordinal()], attribute);
}

void set_kernel_attribute(int attribute, int value, Handle kernel, int device) {
  const auto found = kernel_for(kernel);
  set_attribute(found->info(), found->settings[device_at(device).ordinal()], attribute, value);
}

void set_function_cache_config(Handle function, int config) {
  function_for(function);
  checked_config(config, last_cache_config);
}

void set_function_shared_memory_config(Handle function, int config) {
  function_for(function);
  checked_config(config, last_shared_memory_config);
}

void set_kernel_cache_config(Handle kernel, int config, int device) {
  kernel_for(kernel);
  device_at(device);
  checked_config(config, last_cache_config);
}

void get_function_name(const char** name, Handle function) {
  required(name, "the output") = info_of(function).name.c_str();
}

void get_parameter_count(Handle function, std::size_t* count) {
  required(count, "the output") = info_of(function).parameters.size();
}

void get_parameter(Handle function, std::size_t index, std::size_t* offset, std::size_t* size) {
  const base::KernelInfo& kernel = info_of(function);
  if (index >= kernel.parameters.size()) {
    refuse(Status::invalid_value, "{} has no parameter {} among its {}", kernel.name, index,
           kernel.parameters.size());
  }
  required(offset, "the offset") = kernel.parameters[index].offset;
  if (size != nullptr) *size = kernel.parameters[index].size;
}

void get_function_module(Handle* module, Handle function) {
  required(module, "the output") = function_for(function)->module;
}

void load_function(Handle function) { function_for(function); }

void get_function_state(int* state, Handle function) {
  constexpr int loaded = 1;
  load_function(function);
  required(state, "the output") = loaded;
}

}  // namespace pitchwise::abi
