#include "abi/common/modules.hpp"

namespace pitchwise::abi {
namespace {

std::shared_ptr<Module> module_for(Handle handle) {
  auto module = look_up(tables().modules, handle, "module", Status::invalid_handle);
  module->loaded->context().fault.check();
  return module;
}

template <auto Read>
void load(Handle* module, const char* source, const JitOptions& jit) {
  required(module, "the output");
  const auto context = live_context()->shared_from_this();  // the lock is let go
  *module = make_module(Read(source, jit), context)->handle;
}

}  // namespace

std::shared_ptr<Module> make_module(std::shared_ptr<const runtime::Program> program,
                                    const std::shared_ptr<runtime::Context>& context,
                                    const runtime::SharedVariables& shared) {
  const auto loaded = std::make_shared<runtime::Module>(std::move(program), context, shared);
  if (context->vendor_handle == 0) {
    loaded->unload();
    refuse(Status::context_destroyed, "another thread has ended the context");
  }
  auto module = std::make_shared<Module>(Module{loaded});
  const Handle handle = tables().modules.add_owned(module);
  for (std::size_t index = 0; index < loaded->program().info().kernels.size(); ++index) {
    module->functions.push_back(std::make_shared<Function>(Function{loaded, index, handle}));
    tables().functions.add_weak(module->functions.back());
  }
  return module;
}

void drop_module(const Module& module) {
  module.loaded->unload();
  tables().modules.remove(module.handle);
}

void describe_variable(Address* pointer, std::size_t* size, const Module& module,
                       const char* name) {
  const runtime::Module& loaded = *module.loaded;
  const auto& variable =
      loaded.variable(variable_named(loaded.program(), &required(name, "the name")));
  if (pointer == nullptr && size == nullptr) refuse(Status::invalid_value, "both outputs are null");
  if (pointer != nullptr) *pointer = variable->start;
  if (size != nullptr) *size = variable->size;
}

void load_module(Handle* module, const char* image) { load<program_at>(module, image, {}); }

void load_module_with(Handle* module, const char* image, unsigned count, const int* options,
                      void** values) {
  load<program_at>(module, image, {count, options, values});
}

void load_module_file(Handle* module, const char* path) { load<program_in>(module, path, {}); }

void unload_module(Handle module) {
  const auto found = module_for(module);
  if (found->of_library) refuse(Status::not_permitted, "the module belongs to a library");
  drop_module(*found);
}

// A kernel is compiled at its first launch, but nothing else has to wait for that.
void get_loading_mode(int* mode) {
  constexpr int eager = 1;
  required(mode, "the output") = eager;
}

void get_function(Handle* function, Handle module, const char* name) {
  Handle& out = required(function, "the output");
  const auto found = module_for(module);
  out =
      found->functions[kernel_named(found->loaded->program(), &required(name, "the name"))]->handle;
}

void get_function_count(unsigned* count, Handle module) {
  required(count, "the output") = static_cast<unsigned>(module_for(module)->functions.size());
}

void list_functions(Handle* functions, unsigned count, Handle module) {
  list_handles(functions, count, module_for(module)->functions);
}

void get_global(Address* pointer, std::size_t* size, Handle module, const char* name) {
  describe_variable(pointer, size, *module_for(module), name);
}

}  // namespace pitchwise::abi
