#include "runtime/module.hpp"

#include <fmt/format.h>

#include <cstring>

#include "base/checked.hpp"
#include "base/kernel_heap.hpp"
#include "base/pages.hpp"
#include "runtime/lock.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::runtime {
namespace {

template <class Info>
std::size_t index_of(const std::vector<Info>& all, std::string_view name, const char* noun) {
  const auto found = std::ranges::find(all, name, &Info::name);
  if (found == all.end()) {
    refuse(Status::not_found, "the module has no {} \"{}\" among its {}", noun, name, all.size());
  }
  return static_cast<std::size_t>(found - all.begin());
}

std::string show(const base::Extent3& extent) {
  return fmt::format("{} x {} x {}", extent[0], extent[1], extent[2]);
}

void check_extent(const base::Extent3& extent, const base::Extent3& most, const char* noun) {
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    if (extent[axis] != 0 && extent[axis] <= most[axis]) continue;
    refuse(Status::invalid_configuration, "the {} ({}) is not from 1 x 1 x 1 to {}", noun,
           show(extent), show(most));
  }
}

void check_shape(const base::KernelInfo& kernel, const base::LaunchShape& shape) {
  check_extent(shape.grid, base::max_grid, "grid");
  check_extent(shape.block, base::max_block, "block");
  if (base::volume(shape.block) > kernel.max_threads) {
    refuse(Status::invalid_configuration, "the block ({}) has {} threads, and {} allows {}",
           show(shape.block), base::volume(shape.block), kernel.name, kernel.max_threads);
  }
  if (kernel.required_block && shape.block != *kernel.required_block) {
    refuse(Status::invalid_configuration, "the block is {}, and {} requires {}", show(shape.block),
           kernel.name, show(*kernel.required_block));
  }
  if (shape.dynamic_shared_bytes > base::max_shared_bytes - kernel.shared_bytes) {
    refuse(Status::invalid_value,
           "{} bytes of dynamic shared memory and the {} of {} are more than a block's {}",
           shape.dynamic_shared_bytes, kernel.shared_bytes, kernel.name, base::max_shared_bytes);
  }
}

void check_context(const Context& own, const Context& context) {
  if (&own == &context) return;
  refuse(Status::invalid_handle,
         "the kernel was loaded into a context of device {}, and this is another, of device {}",
         own.device.ordinal(), context.device.ordinal());
}

void make_heap(Context& context) {
  Backend& backend = context.device.backend();
  const std::size_t size =
      base::round_up(std::max<std::size_t>(context.heap_limit, 1) * base::KernelHeap::arena_factor,
                     base::page_size());
  Backing arena = take_pages(backend, size);
  auto heap = std::make_shared<base::KernelHeap>(plan::address_of(arena.get()), context.heap_limit,
                                                 checked());
  context.heap_arena = add_allocation({.size = size,
                                       .device = &context.device,
                                       .context = &context,
                                       .api = context.api,
                                       .backing = std::move(arena),
                                       .noun = "heap of kernels",
                                       .heap = std::move(heap)});
}

}  // namespace

std::shared_ptr<const Program> parse(const Backend& backend, std::string_view text,
                                     bool vectorise) {
  const Unlocked unlocked;
  return backend.parse(text, vectorise);
}

std::size_t kernel_named(const Program& program, std::string_view name) {
  return index_of(program.info().kernels, name, "kernel");
}

std::size_t variable_named(const Program& program, std::string_view name) {
  return index_of(program.info().variables, name, "variable");
}

Module::Module(std::shared_ptr<const Program> program, std::shared_ptr<Context> context,
               const SharedVariables& shared)
    : program_(std::move(program)), context_(std::move(context)) {
  const auto& wanted = program_->info().variables;
  std::vector<base::VariablePlace> places;
  places.reserve(wanted.size());
  variables_.reserve(wanted.size());
  try {
    for (const base::VariableInfo& variable : wanted) {
      if (const auto found = shared.find(variable.name); found != shared.end()) {
        variables_.push_back(found->second);
        places.push_back({found->second->start, true});
        continue;
      }
      variables_.push_back(allocate({.kind = variable.managed ? Kind::managed : Kind::device,
                                     .size = variable.size,
                                     .device = &context_->device,
                                     .context = context_.get(),
                                     .label = variable.name,
                                     .of_module = true}));
      places.push_back({variables_.back()->start});
    }
    const Unlocked unlocked;
    image_ = program_->instantiate(places);
  } catch (...) {
    unload();
    throw;
  }
}

void Module::unload() const {
  for (const auto& variable : variables_) {
    if (variable->context == context_.get()) release(variable);
  }
}

Launch make_launch(std::shared_ptr<const Module> module, std::size_t kernel,
                   const base::LaunchShape& shape, const Context& context) {
  const base::KernelInfo& info = module->kernel(kernel);
  if (!info.refusal.empty()) {
    rethrow_with(Status::invalid_ptx, Error(ErrorCode::invalid_module, info.refusal));
  }
  check_context(module->context(), context);
  check_shape(info, shape);
  if (info.uses_heap && !module->context().heap_arena) make_heap(module->context());
  return {std::move(module), kernel, shape, std::vector<std::byte>(info.parameter_bytes)};
}

void set_argument(Launch& launch, std::size_t index, const void* value, std::size_t size) {
  const base::KernelInfo& kernel = launch.module->kernel(launch.kernel);
  const auto [offset, wanted] = kernel.parameters[index];
  if (size != wanted) {
    refuse(Status::invalid_value, "argument {} has {} bytes, and that parameter of {} has {}",
           index, size, kernel.name, wanted);
  }
  if (value == nullptr) refuse(Status::invalid_value, "the pointer to argument {} is null", index);
  std::memcpy(launch.parameters.data() + offset, value, size);
}

}  // namespace pitchwise::runtime
