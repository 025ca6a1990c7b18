#include "backends/soft/execute.hpp"

#include "cpu/engine.hpp"
#include "runtime/mappings.hpp"
#include "runtime/memory.hpp"
#include "runtime/status.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::soft {
namespace {

using namespace runtime;
using plan::Side;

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

bool may_lack_access(const AllocationRef& allocation) {
  return allocation && allocation->mappings && allocation->mappings->has_lost_access();
}

void refuse_for(const std::string& obstacle) {
  if (!obstacle.empty())
    refuse(Status::illegal_address, "queued work was dropped, since {}", obstacle);
}

void check(const AllocationRef& allocation, const plan::RegionRef& region, Side side) {
  check(allocation);
  if (may_lack_access(allocation)) refuse_for(allocation->mappings->obstacle_to(region, side));
}

// The word is read last, since the writer may have written it just before it ended.
bool is_abandoned(const WaitValue& wait) {
  return wait.is_abandoned && (*wait.is_abandoned)() && !wait.accepts(wait.word.load());
}

void run(const Fence& /*fence*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

void run(const runtime::Copy& copy) {
  check(copy.src, copy.region.ref(), Side::source);
  check(copy.dst, copy.region.ref(), Side::destination);
  cpu::copy(copy.region.ref());
}

void run(const BatchCopy& copies) {
  const plan::RegionList& regions = copies.batch->regions;
  for (const AllocationRef& allocation : copies.allocations) {
    check(allocation);
    for (std::size_t index = 0; may_lack_access(allocation) && index < regions.size(); ++index) {
      for (const Side side : {Side::source, Side::destination})
        check(allocation, copies.shift(regions[index]), side);
    }
  }
  if (!copies.in_order) return cpu::copy(*copies.batch, copies.shift);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    cpu::copy(copies.shift(regions[index]));
  }
}

void run(const Fill& fill) {
  check(fill.dst, fill.region.ref(), Side::destination);
  cpu::fill(fill.region.ref(), std::as_bytes(std::span(fill.element)));
}

void run(const Retain& /*keep*/) {}

void run(HostCall& call) { run_host_function(call); }

void run(const WaitValue& wait) {
  check(wait.word.allocation);
  refuse_for(obstacle_to(wait.word, Side::source));
  if (is_abandoned(wait))
    refuse(Status::launch_failed,
           "the process that recorded the event has ended before it was reached");
}

void run(const WriteValue& write) {
  check(write.word.allocation);
  refuse_for(obstacle_to(write.word, Side::destination));
  write.word.size == 4 ? apply<std::uint32_t>(write) : apply<std::uint64_t>(write);
}

void run(const Dependency& after) {
  if (!after.takes_failure || !after.point.queue->failed()) return;
  if (const auto failure = after.point.queue->take_failure()) std::rethrow_exception(failure);
}

void run(const Timestamp& stamp) { *stamp.time = std::chrono::steady_clock::now(); }

}  // namespace

bool is_over(const WaitValue& wait) {
  return is_revoked(wait.word.allocation) || !obstacle_to(wait.word, Side::source).empty() ||
         wait.accepts(wait.word.load()) || is_abandoned(wait);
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
