// Modules, and launching their kernels.
#include "runtime/module.hpp"

#include "api/handles.hpp"

namespace pitchwise {
namespace {

base::Extent3 extent_of(const dim3& size) { return {size.x, size.y, size.z}; }

}  // namespace

struct Module::State {
  std::shared_ptr<const runtime::Module> module;
  /// In the program's order. Dropping them all unloads the module.
  std::vector<std::shared_ptr<detail::Owner>> variables = {};
};

struct Kernel::State {
  Module owner;
  std::shared_ptr<const runtime::Module> module;
  std::size_t index;
};

Module Device::load(std::string_view ptx, const ModuleOptions& options) const {
  return api::locked("Device::load", [&] {
    const auto& context = state_->context;
    const auto program = runtime::parse(context->device.backend(), ptx, options.vectorise);
    Module::State state{std::make_shared<runtime::Module>(program, context)};
    for (std::size_t index = 0; index < program->info().variables.size(); ++index) {
      state.variables.push_back(std::make_shared<detail::Owner>());
      state.variables.back()->allocation = state.module->variable(index);
    }
    return Module(std::make_shared<Module::State>(std::move(state)));
  });
}

Kernel Module::kernel(std::string_view name) const {
  return base::for_operation("Module::kernel", [&] {
    const std::size_t index = kernel_named(state_->module->program(), name);
    return Kernel(std::make_shared<Kernel::State>(Kernel::State{*this, state_->module, index}));
  });
}

Buffer Module::global(std::string_view name) const {
  return base::for_operation("Module::global", [&] {
    if (const auto bytes = state_->module->program().own_variable(name); !bytes.empty()) {
      const auto keeper = std::make_shared<detail::Owner>();
      keeper->module = state_->module;
      return Buffer(View(bytes.data(), {bytes.size()}), keeper);
    }
    const auto& owner = state_->variables[variable_named(state_->module->program(), name)];
    return Buffer(View(owner->allocation->backing.get(), {owner->allocation->size}), owner);
  });
}

std::string Kernel::name() const { return state_->module->kernel(state_->index).name; }

std::string explain(const Kernel& kernel) {
  return kernel.state_->module->image().explain(kernel.state_->index);
}

void Stream::launch_kernel(const Kernel& kernel, const LaunchOptions& options,
                           const detail::Argument* arguments, std::size_t count) const {
  state_->submit("Stream::launch", [&] {
    const auto& [owner, module, index] = *kernel.state_;
    runtime::Stream& stream = *state_->stream;
    runtime::Launch launch = make_launch(
        module, index, {extent_of(options.grid), extent_of(options.block), options.shared_bytes},
        *stream.context());
    const base::KernelInfo& info = module->kernel(index);
    if (count != info.parameters.size()) {
      base::fail(ErrorCode::invalid_value, "{} has {} parameters, and there are {} arguments",
                 info.name, info.parameters.size(), count);
    }
    for (std::size_t at = 0; at < count; ++at) {
      set_argument(launch, at, arguments[at].value, arguments[at].size);
    }
    stream.submit(std::move(launch));
  });
}

}  // namespace pitchwise
