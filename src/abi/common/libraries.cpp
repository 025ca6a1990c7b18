#include "abi/common/libraries.hpp"

#include "abi/common/registration.hpp"

namespace pitchwise::abi {
namespace {

std::shared_ptr<Library> library_for(Handle handle) {
  return look_up(tables().libraries, handle, "library", Status::invalid_handle);
}

std::shared_ptr<Module> existing_module(Library& library, const runtime::Context& context) {
  std::erase_if(library.modules, [](const auto& module) { return module.expired(); });
  for (const auto& weak : library.modules) {
    if (auto module = weak.lock(); &module->loaded->context() == &context) return module;
  }
  return nullptr;
}

std::shared_ptr<Module> module_in(Handle handle, runtime::Context& given) {
  const auto context = given.shared_from_this();  // the lock is let go
  const auto library = library_for(handle);
  if (auto module = existing_module(*library, *context)) return module;
  if (!library->modules.empty() &&
      std::ranges::any_of(library->program->info().variables, &base::VariableInfo::managed)) {
    refuse(Status::not_supported, "a library with managed variables can serve only one context");
  }
  auto module = make_module(library->program, context, library->managed);
  // Another thread may have done the same meanwhile, or unloaded the library.
  if (existing_module(*library, *context) || !tables().libraries.owns(handle)) {
    drop_module(*module);
    return module_in(handle, given);
  }
  module->of_library = true;
  for (const auto& function : module->functions)
    function->kernel = library->kernels[function->index];
  library->modules.push_back(module);
  return module;
}

void check_library_options(const int* options, unsigned count) {
  enum : int { host_table, image_is_preserved };
  for (unsigned index = 0; index < count; ++index) {
    const int option = (&required(options, "the list of library options"))[index];
    if (option == image_is_preserved) continue;
    refuse(option == host_table ? Status::not_supported : Status::invalid_value,
           "library option {} is not one that the device has", option);
  }
}

template <auto Read>
void load(Handle* out, const char* source, const JitOptions& jit, const int* options,
          unsigned count) {
  required(out, "the output");
  check_library_options(options, count);
  const auto program = Read(source, jit);
  const auto library = std::make_shared<Library>(Library{program});
  *out = tables().libraries.add_owned(library);
  for (std::size_t index = 0; index < program->info().kernels.size(); ++index) {
    library->kernels.push_back(std::make_shared<Kernel>(Kernel{program, index, library->handle}));
    tables().kernels.add_weak(library->kernels.back());
  }
}

}  // namespace

std::shared_ptr<Kernel> kernel_for(Handle handle) {
  return look_up(tables().kernels, handle, "kernel", Status::invalid_handle);
}

std::shared_ptr<Function> function_for(Handle handle,
                                       const std::shared_ptr<runtime::Context>& context) {
  if (auto function = tables().functions.find(handle)) return function;
  auto kernel = registered_kernel(handle);
  if (!kernel) kernel = tables().kernels.find(handle);
  if (kernel) {
    return module_in(kernel->library, context ? *context : *live_context())
        ->functions[kernel->index];
  }
  refuse(dialect().errors.unknown_function,
         "{:#x} is not a live function or kernel of a PTX module; machine code cannot run", handle);
}

void load_library(Handle* library, const char* image, const int* jit_options, void** jit_values,
                  unsigned jit_count, const int* options, void** /*values*/, unsigned count) {
  load<program_at>(library, image, {jit_count, jit_options, jit_values}, options, count);
}

void load_library_file(Handle* library, const char* path, const int* jit_options, void** jit_values,
                       unsigned jit_count, const int* options, void** /*values*/, unsigned count) {
  load<program_in>(library, path, {jit_count, jit_options, jit_values}, options, count);
}

void unload_library(Handle library) {
  const auto found = library_for(library);
  for (const auto& weak : found->modules) {
    if (const auto module = weak.lock()) drop_module(*module);
  }
  tables().libraries.remove(library);
}

void get_kernel(Handle* kernel, Handle library, const char* name) {
  Handle& out = required(kernel, "the output");
  const auto found = library_for(library);
  out = found->kernels[kernel_named(*found->program, &required(name, "the name"))]->handle;
}

void get_kernel_count(unsigned* count, Handle library) {
  required(count, "the output") = static_cast<unsigned>(library_for(library)->kernels.size());
}

void list_kernels(Handle* kernels, unsigned count, Handle library) {
  list_handles(kernels, count, library_for(library)->kernels);
}

void get_kernel_library(Handle* library, Handle kernel) {
  required(library, "the output") = kernel_for(kernel)->library;
}

void get_library_module(Handle* module, Handle library) {
  required(module, "the output") = module_in(library, *live_context())->handle;
}

void get_library_global(Address* pointer, std::size_t* size, Handle library, const char* name) {
  describe_variable(pointer, size, *module_in(library, *live_context()), name);
}

void get_library_managed(Address* pointer, std::size_t* size, Handle library, const char* name) {
  const auto program = library_for(library)->program;
  if (!program->info().variables[variable_named(*program, &required(name, "the name"))].managed) {
    refuse(Status::not_found, "the variable \"{}\" is not managed", name);
  }
  get_library_global(pointer, size, library, name);
}

void get_kernel_function(Handle* function, Handle kernel) {
  required(function, "the output") = function_for(kernel_for(kernel)->handle)->handle;
}

}  // namespace pitchwise::abi
