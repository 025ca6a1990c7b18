// Libraries and their kernels: a program that becomes a module in each context that uses it.
#pragma once

#include "abi/common/modules.hpp"

namespace pitchwise::abi {

/// A CUkernel or hipKernel_t.
struct Kernel {
  std::shared_ptr<const runtime::Program> program;
  std::size_t index;
  Handle library;
  /// By device.
  std::map<int, FunctionSettings> settings = {};
  /// Its address on the host, if a compiler has registered it.
  Address stub = 0;
  Handle handle = 0;

  [[nodiscard]] const base::KernelInfo& info() const { return program->info().kernels[index]; }
};

/// A CUlibrary or hipLibrary_t.
struct Library {
  std::shared_ptr<const runtime::Program> program;
  std::vector<std::shared_ptr<Kernel>> kernels = {};
  /// The __managed__ variables that a compiler has registered.
  runtime::SharedVariables managed = {};
  /// Each ends with its context.
  std::vector<std::weak_ptr<Module>> modules = {};
  Handle handle = 0;
};

std::shared_ptr<Kernel> kernel_for(Handle handle);

/// A kernel, by its handle or its address on the host, stands for its function in `context`, by
/// default the current one. Finding that may let go of the runtime's lock.
std::shared_ptr<Function> function_for(Handle handle,
                                       const std::shared_ptr<runtime::Context>& context = {});

void load_library(Handle* library, const char* image, const int* jit_options, void** jit_values,
                  unsigned jit_count, const int* options, void** values, unsigned count);
void load_library_file(Handle* library, const char* path, const int* jit_options, void** jit_values,
                       unsigned jit_count, const int* options, void** values, unsigned count);
void unload_library(Handle library);
void get_kernel(Handle* kernel, Handle library, const char* name);
void get_kernel_count(unsigned* count, Handle library);
void list_kernels(Handle* kernels, unsigned count, Handle library);
void get_kernel_library(Handle* library, Handle kernel);

/// These are about the current context.
void get_library_module(Handle* module, Handle library);
void get_library_global(Address* pointer, std::size_t* size, Handle library, const char* name);
void get_library_managed(Address* pointer, std::size_t* size, Handle library, const char* name);
void get_kernel_function(Handle* function, Handle kernel);

}  // namespace pitchwise::abi
