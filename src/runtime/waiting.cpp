#include "runtime/waiting.hpp"

#include "runtime/lock.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"

namespace pitchwise::runtime {
namespace {

constinit thread_local bool in_host_function = false;

void throw_failure(std::span<const Point> points) {
  for (const Point& point : points) {
    if (!point.queue || !point.queue->failed()) continue;
    if (const auto failure = point.queue->take_failure()) std::rethrow_exception(failure);
  }
}

}  // namespace

void follow(Queue& queue, const Point& point) {
  if (!point.queue || point.queue.get() == &queue) return;
  if (reached(point) && (!observed() || queue.on_gpu() || point.queue->on_gpu())) return;
  if (point.queue->on_gpu() && !queue.on_gpu()) {
    const auto wait = [point] { point.queue->wait(point.ticket, Patience::unlimited); };
    queue.submit(Call{std::make_shared<std::function<void()>>(wait)});
  } else {
    queue.submit(After{point});
  }
}

bool poll(std::span<const Point> points) {
  for (const Point& point : points) {
    if (reached(point)) continue;
    point.queue->hasten();
    return false;
  }
  notify(&Observer::finished, points);
  throw_failure(points);
  return true;
}

void await(std::span<const Point> points, Patience patience, Promise promise) {
  if (!std::ranges::all_of(points, reached)) {
    if (patience == Patience::unlimited) check_may_wait();
    const Patience bearable = in_host_function ? Patience::while_moving : patience;
    const Unlocked unlocked;
    for (const Point& point : points) {
      if (!reached(point)) point.queue->wait(point.ticket, bearable);
    }
  }
  if (promise == Promise::given && observed()) {
    for (const Point& point : points) {
      if (reached(point)) notify(&Observer::finished, std::span(&point, 1));
    }
  }
  if (patience == Patience::unlimited) throw_failure(points);
}

void check_may_wait() {
  if (in_host_function)
    refuse(Status::not_permitted, "a host function may not wait for the device");
}

bool is_in_host_function() { return in_host_function; }

void run_host_function(Call& call) {
  struct Scope {
    Scope() { in_host_function = true; }
    ~Scope() { in_host_function = false; }
  } const scope;
  // What it has captured is destroyed in this scope too, and may free memory.
  const auto function = std::move(call.function);
  (*function)();
}

}  // namespace pitchwise::runtime
