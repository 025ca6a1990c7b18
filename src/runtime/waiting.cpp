#include "runtime/waiting.hpp"

#include "runtime/lock.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"

namespace pitchwise::runtime {
namespace {

constinit thread_local std::optional<Api> in_host_function_of;

void throw_failure(std::span<const SyncPoint> points) {
  for (const SyncPoint& point : points) {
    if (!point.queue || !point.queue->failed()) continue;
    if (const auto failure = point.queue->take_failure()) std::rethrow_exception(failure);
  }
}

}  // namespace

bool poll(std::span<const SyncPoint> points) {
  for (const SyncPoint& point : points) {
    if (reached(point)) continue;
    point.queue->note_polled();
    return false;
  }
  notify(&Observer::finished, points);
  throw_failure(points);
  return true;
}

void await(std::span<const SyncPoint> points, WaitMode mode, Guarantee guarantee) {
  if (!std::ranges::all_of(points, reached)) {
    if (mode == WaitMode::until_done) check_may_wait();
    const WaitMode bearable = is_in_host_function() ? WaitMode::until_stalled : mode;
    const Unlocked unlocked;
    for (const SyncPoint& point : points) {
      if (!reached(point)) point.queue->wait(point.seqno, bearable);
    }
  }
  if (guarantee == Guarantee::documented && observed()) {
    for (const SyncPoint& point : points) {
      if (reached(point)) notify(&Observer::finished, std::span(&point, 1));
    }
  }
  if (mode == WaitMode::until_done) throw_failure(points);
}

void await_or_report_stall(std::span<const SyncPoint> points) {
  if (!observed() || is_in_host_function()) return;
  for (const SyncPoint& point : points) {
    if (reached(point) || !point.queue->backend.detects_stalls()) continue;
    try {
      const Unlocked unlocked;
      point.queue->wait(point.seqno, WaitMode::until_done);
    } catch (const Error& error) {
      if (status_of(error) == Status::timeout) return;
      throw;
    }
  }
}

void check_may_wait() {
  if (is_in_host_function())
    refuse(Status::not_permitted, "a host function may not wait for the device");
}

bool is_in_host_function() {
  return in_host_function_of &&
         (current_call() == nullptr || current_call()->api == in_host_function_of);
}

void run_host_function(HostCall& call) {
  struct Scope {
    explicit Scope(Api api) { in_host_function_of = api; }
    ~Scope() { in_host_function_of.reset(); }
  } const scope(call.api);
  // What it has captured is destroyed in this scope too, and may free memory.
  const auto function = std::move(call.function);
  (*function)();
}

}  // namespace pitchwise::runtime
