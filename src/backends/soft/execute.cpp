#include "backends/soft/execute.hpp"

#include "cpu/engine.hpp"
#include "runtime/memory.hpp"
#include "runtime/status.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::soft {
namespace {

using namespace runtime;

template <class T>
void apply(const Write& write) {
  const auto word = write.word.as<T>();
  T content = word.load();
  while (!word.compare_exchange_weak(content, static_cast<T>(write.applied_to(content)))) {
  }
}

void check(const Hold& hold) {
  if (!is_revoked(hold)) return;
  refuse(Status::illegal_address,
         "queued work was dropped, since {} ({} bytes) was unregistered before it could run",
         describe(*hold), hold->size);
}

void run(const Fence& /*fence*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

void run(const runtime::Copy& copy) {
  check(copy.src);
  check(copy.dst);
  cpu::copy(copy.box.region());
}

void run(const Copies& copies) {
  for (const Hold& hold : copies.holds) check(hold);
  if (!copies.in_order) return cpu::copy(*copies.batch, copies.shift);
  const plan::RegionList& regions = copies.batch->regions;
  for (std::size_t index = 0; index < regions.size(); ++index) {
    cpu::copy(copies.shift(regions[index]));
  }
}

void run(const Fill& fill) {
  check(fill.dst);
  cpu::fill(fill.box.region(), std::as_bytes(std::span(fill.element)));
}

void run(const Keep& /*keep*/) {}

void run(Call& call) { run_host_function(call); }

void run(const Wait& wait) { check(wait.word.hold); }

void run(const Write& write) {
  check(write.word.hold);
  write.word.size == 4 ? apply<std::uint32_t>(write) : apply<std::uint64_t>(write);
}

void run(const After& after) {
  if (!after.takes_failure || !after.point.queue->failed()) return;
  if (const auto failure = after.point.queue->take_failure()) std::rethrow_exception(failure);
}

void run(const Stamp& stamp) { *stamp.time = std::chrono::steady_clock::now(); }

}  // namespace

bool is_over(const Wait& wait) {
  return is_revoked(wait.word.hold) || wait.accepts(wait.word.load());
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
