#include "backends/soft/backend.hpp"

#include <pthread.h>

#include "backends/soft/heap.hpp"
#include "backends/soft/kernels.hpp"
#include "backends/soft/scheduler.hpp"
#include "base/pages.hpp"
#include "cpu/engine.hpp"
#include "ptx/program.hpp"
#include "runtime/lock.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/stream.hpp"

namespace pitchwise::soft {
namespace {

class Backend final : public runtime::Backend {
 public:
  [[nodiscard]] Description describe() const override {
    return {"Pitchwise software device", true};
  }
  [[nodiscard]] bool is_observable() const override { return true; }

  runtime::Backing allocate(runtime::Kind kind, std::size_t size) override {
    // The heap's pages are not reserved, so the kernel would grant any size and kill us later.
    const bool budgeted = is_budgeted(kind);
    if (size > (budgeted ? base::max_bytes : base::physical_memory())) return nullptr;
    // A gap follows each block, so that a pointer just past its end lies in no other.
    // A checker needs more, to see a kernel that overshoots.
    const std::size_t gap = runtime::observed() ? 4096 : 1;
    const std::size_t page = base::page_size();
    const std::size_t unit = budgeted && size < page ? Heap::granule : page;
    const std::size_t taken = base::round_up(size + gap, unit);
    if (!runtime::checked()) heap.end_quarantine();
    const plan::Address start = heap.take(taken, unit);
    if (start == 0) return nullptr;
    return {reinterpret_cast<std::byte*>(start), [this, start, taken](std::byte* /*memory*/) {
              runtime::checked() ? heap.quarantine(start, taken) : heap.give_back(start, taken);
            }};
  }

  [[nodiscard]] bool reserves(plan::Bounds range) const override { return heap.reserves(range); }

  void check_reaches(const runtime::Allocation& allocation) const override {
    if (!is_budgeted(allocation.kind)) return;
    runtime::refuse(runtime::Status::not_supported,
                    "{} is on a GPU, which a software device cannot reach",
                    runtime::describe(allocation));
  }

  [[nodiscard]] runtime::HostCopy reader(
      std::span<const runtime::AllocationRef> /*sources*/) const override {
    return [](const plan::RegionRef& region) { cpu::copy(region); };
  }

  [[nodiscard]] bool detects_stalls() const override { return has_hang_timeout(); }
  [[nodiscard]] bool run_ahead() const override { return soft::run_ahead(); }

  std::shared_ptr<runtime::Queue> make_queue() override {
    return std::make_shared<Queue>(*this, Scheduler::instance());
  }

  [[nodiscard]] std::shared_ptr<const runtime::Program> parse(std::string_view text,
                                                              bool vectorise) const override {
    return parse_ptx(text, vectorise);
  }

  [[nodiscard]] std::size_t max_module_bytes() const override { return ptx::max_module_bytes; }

  Heap heap;
};

Backend* instance = nullptr;  // never destroyed

void lock_for_fork() {
  runtime::lock();
  if (instance != nullptr) instance->heap.mutex().lock();
}

void unlock_after_fork() {
  if (instance != nullptr) instance->heap.mutex().unlock();
  runtime::unlock();
}

[[gnu::constructor]] void prepare_for_exit_and_forks() {
  Scheduler::hook_exit();
  pthread_atfork(lock_for_fork, unlock_after_fork, [] {
    Scheduler::disown();
    for (runtime::Backend* each : runtime::backends()) each->busy_streams.disown();
    unlock_after_fork();
  });
}

}  // namespace

runtime::Backend& backend() {
  if (instance == nullptr) instance = new Backend;
  return *instance;
}

}  // namespace pitchwise::soft
