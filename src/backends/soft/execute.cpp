#include "backends/soft/execute.hpp"

#include "cpu/engine.hpp"
#include "runtime/memory.hpp"
#include "runtime/status.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::soft {
namespace {

using namespace runtime;

template <class T>
void apply(const WriteValue& write) {
  const auto word = write.word.as<T>();
  T content = word.load();
  while (!word.compare_exchange_weak(content, static_cast<T>(write.applied_to(content)))) {
  }
}

void check(const AllocationRef& allocation) {
  if (!is_revoked(allocation)) return;
  refuse(Status::illegal_address,
         "queued work was dropped, since {} ({} bytes) was unregistered before it could run",
         describe(*allocation), allocation->size);
}

void run(const Fence& /*fence*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

void run(const runtime::Copy& copy) {
  check(copy.src);
  check(copy.dst);
  cpu::copy(copy.region.ref());
}

void run(const BatchCopy& copies) {
  for (const AllocationRef& allocation : copies.allocations) check(allocation);
  if (!copies.in_order) return cpu::copy(*copies.batch, copies.shift);
  const plan::RegionList& regions = copies.batch->regions;
  for (std::size_t index = 0; index < regions.size(); ++index) {
    cpu::copy(copies.shift(regions[index]));
  }
}

void run(const Fill& fill) {
  check(fill.dst);
  cpu::fill(fill.region.ref(), std::as_bytes(std::span(fill.element)));
}

void run(const Retain& /*keep*/) {}

void run(HostCall& call) { run_host_function(call); }

void run(const WaitValue& wait) { check(wait.word.allocation); }

void run(const WriteValue& write) {
  check(write.word.allocation);
  write.word.size == 4 ? apply<std::uint32_t>(write) : apply<std::uint64_t>(write);
}

void run(const Dependency& after) {
  if (!after.takes_failure || !after.point.queue->failed()) return;
  if (const auto failure = after.point.queue->take_failure()) std::rethrow_exception(failure);
}

void run(const Timestamp& stamp) { *stamp.time = std::chrono::steady_clock::now(); }

}  // namespace

bool is_over(const WaitValue& wait) {
  return is_revoked(wait.word.allocation) || wait.accepts(wait.word.load());
}

void execute(Command& command, KernelControl& control, base::Watch* watch) {
  std::visit(
      [&]<class Alternative>(Alternative& alternative) {
        if constexpr (std::is_same_v<Alternative, Launch>) {
          run_kernel(alternative, control, watch);
        } else {
          run(alternative);
        }
      },
      command);
}

}  // namespace pitchwise::soft
