#include "backends/soft/kernels.hpp"

#include "backends/soft/heap.hpp"
#include "cpu/threads.hpp"
#include "ptx/program.hpp"
#include "runtime/module.hpp"

namespace pitchwise::soft {
namespace {

using runtime::Status;

static_assert(Heap::granule % ptx::variable_alignment == 0);

Status status_for(ptx::Cause cause) {
  switch (cause) {
    case ptx::Cause::invalid_ptx:
      return Status::invalid_ptx;
    case ptx::Cause::newer_ptx:
      return Status::newer_ptx;
    case ptx::Cause::machine_code:
      return Status::machine_code;
    case ptx::Cause::no_compiler:
      return Status::no_compiler;
    case ptx::Cause::illegal_address:
    case ptx::Cause::invalid_texture:
    case ptx::Cause::outside_surface:
      return Status::illegal_address;
    case ptx::Cause::illegal_instruction:
      return Status::illegal_instruction;
    case ptx::Cause::invalid_call:
      return Status::invalid_call;
    case ptx::Cause::stack_overflow:
      return Status::stack_overflow;
    case ptx::Cause::failed_assertion:
      return Status::failed_assertion;
    case ptx::Cause::invalid_free:
    case ptx::Cause::trap:
    case ptx::Cause::deadlock:
      break;
  }
  return Status::launch_failed;
}

template <class Body>
auto with_status(const Body& body) {
  try {
    return body();
  } catch (const ptx::Failure& failure) {
    runtime::rethrow_with(status_for(failure.cause()), failure);
  }
}

struct Image final : runtime::Image {
  Image(const ptx::Program& program, std::span<const base::VariablePlace> places, bool vectorise)
      : code(program, places, vectorise) {}

  [[nodiscard]] std::string explain(std::size_t kernel) const override {
    return code.explain(kernel);
  }

  ptx::Image code;
};

class Program final : public runtime::Program {
 public:
  Program(std::string_view text, bool vectorise) : code_(text), vectorise_(vectorise) {}

  [[nodiscard]] const base::ModuleInfo& info() const override { return code_.info(); }

  [[nodiscard]] std::unique_ptr<const runtime::Image> instantiate(
      std::span<const base::VariablePlace> places) const override {
    return with_status([&] { return std::make_unique<soft::Image>(code_, places, vectorise_); });
  }

 private:
  ptx::Program code_;
  bool vectorise_;
};

}  // namespace

std::shared_ptr<const runtime::Program> parse_ptx(std::string_view text, bool vectorise) {
  return with_status([&] {
    auto program = std::make_shared<Program>(text, vectorise);
    ptx::load_compiler();
    return program;
  });
}

void run_kernel(const runtime::Launch& launch, KernelControl& control, base::Watch* watch) {
  runtime::Fault& fault = launch.module->context().fault;
  if (fault.happened()) return;
  // All images are this back end's.
  const ptx::Image& code = static_cast<const Image&>(launch.module->image()).code;
  base::KernelHeap* const heap = launch.module->kernel(launch.kernel).uses_heap
                                     ? launch.module->context().heap_arena->heap.get()
                                     : nullptr;
  try {
    with_status([&] {
      code.run(launch.kernel, launch.shape, launch.parameters,
               {cpu::thread_count(), cpu::run_tasks, &control.abandon, watch, &control.idle_rounds,
                heap});
    });
  } catch (const Error& error) {
    if (watch != nullptr) watch->fault = error.what();
    if (fault.announce == nullptr) throw;
    return fault.set(error);
  }
  if (control.abandon && !fault.happened()) {
    runtime::refuse(Status::launch_failed,
                    "kernel {} was stopped while it polled, at exit or in a stall",
                    launch.module->kernel(launch.kernel).name);
  }
}

}  // namespace pitchwise::soft
