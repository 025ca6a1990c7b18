// Modules and their functions, which belong to a context. libraries.hpp has those that do not.
#pragma once

#include "abi/common/images.hpp"
#include "abi/common/state.hpp"
#include "runtime/module.hpp"

namespace pitchwise::abi {

/// The attributes of a function that can be set.
struct FunctionSettings {
  std::optional<int> dynamic_shared_bytes;
  std::optional<int> carveout;
};

/// A CUfunction or hipFunction_t.
struct Function {
  std::shared_ptr<const runtime::Module> loaded;
  std::size_t index;
  Handle module;
  /// Null unless the module is a library's. Its settings count where the function has none.
  std::shared_ptr<Kernel> kernel = {};
  FunctionSettings settings = {};
  Handle handle = 0;

  [[nodiscard]] const base::KernelInfo& info() const { return loaded->kernel(index); }
};

/// A CUmodule or hipModule_t.
struct Module {
  std::shared_ptr<const runtime::Module> loaded;
  std::vector<std::shared_ptr<Function>> functions = {};
  bool of_library = false;
  Handle handle = 0;
};

/// Gives the module and its functions their handles. Lets go of the runtime's lock.
std::shared_ptr<Module> make_module(std::shared_ptr<const runtime::Program> program,
                                    const std::shared_ptr<runtime::Context>& context,
                                    const runtime::SharedVariables& shared = {});
void drop_module(const Module& module);

/// Either output may be null.
void describe_variable(Address* pointer, std::size_t* size, const Module& module, const char* name);

/// Fills as many of `count` places as there are objects.
template <class T>
void list_handles(Handle* out, unsigned count, const std::vector<std::shared_ptr<T>>& objects) {
  for (std::size_t index = 0; index < std::min<std::size_t>(count, objects.size()); ++index) {
    (&required(out, "the output"))[index] = objects[index]->handle;
  }
}

void load_module(Handle* module, const char* image);
void load_module_with(Handle* module, const char* image, unsigned count, const int* options,
                      void** values);
void load_module_file(Handle* module, const char* path);
void unload_module(Handle module);
void get_loading_mode(int* mode);
void get_function(Handle* function, Handle module, const char* name);
void get_function_count(unsigned* count, Handle module);
void list_functions(Handle* functions, unsigned count, Handle module);
void get_global(Address* pointer, std::size_t* size, Handle module, const char* name);

}  // namespace pitchwise::abi
