#include "backends/soft/execute.hpp"

#include "backends/soft/kernels.hpp"
#include "cpu/engine.hpp"
#include "runtime/memory.hpp"
#include "runtime/status.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::soft {
namespace {

using namespace runtime;

template <class T>
std::atomic_ref<T> atomic_at(const Word& word) {
  return std::atomic_ref<T>(*reinterpret_cast<T*>(word.address));
}

template <class T>
bool holds(const Wait& wait) {
  const auto mask = static_cast<T>(wait.mask);
  const auto value = static_cast<T>(wait.value);
  const T word = atomic_at<T>(wait.word).load() & mask;
  switch (wait.until) {
    case Wait::Until::reached:
      return static_cast<std::make_signed_t<T>>(word - value) >= 0;
    case Wait::Until::at_least:
      return word >= value;
    case Wait::Until::equal:
      return word == value;
    case Wait::Until::common_bit:
      return (word & value) != 0;
    case Wait::Until::common_zero:
      return (~(word | value) & mask) != 0;
  }
  return false;
}

template <class T>
void apply(const Write& write) {
  const auto word = atomic_at<T>(write.word);
  const auto value = static_cast<T>(write.value);
  switch (write.by) {
    case Write::By::assigning:
      return word.store(value);
    case Write::By::adding:
      word += value;
      return;
    case Write::By::anding:
      word &= value;
      return;
    case Write::By::oring:
      word |= value;
      return;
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
  if (is_revoked(wait.word.hold)) return true;
  return wait.word.size == 4 ? holds<std::uint32_t>(wait) : holds<std::uint64_t>(wait);
}

void execute(Command& command, const std::atomic<bool>& abandon) {
  std::visit(
      [&]<class Alternative>(Alternative& alternative) {
        if constexpr (std::is_same_v<Alternative, Launch>) {
          run_kernel(alternative, abandon);
        } else {
          run(alternative);
        }
      },
      command);
}

}  // namespace pitchwise::soft
