// Watching the software devices: whole commands, and the order between them.
//
// All order between queues reaches an observer as Dependency commands and as finished(). While
// there is one, the runtime leaves out no Dependency just because its point happens to have been
// reached.
#pragma once

#include "base/function_ref.hpp"
#include "base/watch.hpp"
#include "runtime/device.hpp"

namespace pitchwise::runtime {

/// Members may be called on any thread, and only those that say so under the runtime's lock.
// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
class Observer {
 public:
  /// Carries a command out. A launch records its accesses in the Watch, unless that is null.
  using Execute = base::FunctionRef<base::Watch*>;

  virtual ~Observer() = default;

  /// Whether it looks for the program's errors, and so needs the device to keep them visible.
  [[nodiscard]] virtual bool is_checker() const { return false; }

  virtual void entered(ApiCall& call) {}
  virtual void left(const ApiCall& call) {}
  virtual void refused(const ApiCall& call, const Error& error) {}
  /// The call goes ahead, with arguments that the vendor's documents forbid.
  virtual void misused(const ApiCall& call, const std::string& reason) {}
  /// The same for a batch, some of whose entries depend on each other.
  virtual void batch_overlaps(const plan::RegionList& entries) {}

  // Under the runtime's lock.
  /// `from` is the point from which it may be used.
  virtual void allocated(const Allocation& allocation, const SyncPoint& from) {}
  /// From now on, another process may use the allocation.
  virtual void shared(const Allocation& allocation) {}
  /// A call is about to wait for the device, and then to free pinned memory or unregister a range.
  virtual void freeing(const Allocation& allocation) {}
  /// The program says that it has no use for the memory from a point on, or else from now.
  virtual void freed(const Allocation& allocation, const std::optional<SyncPoint>& from) {}
  /// An allocation has ended, by a free or otherwise.
  virtual void released(const Allocation& allocation) {}
  /// Before the command can start.
  virtual void submitted(Queue& queue, SequenceNumber seqno, const Command& command,
                         const Submission& submission) {}
  /// The host has been told, by a call that promises it, that these are reached.
  virtual void finished(std::span<const SyncPoint> points) {}
  /// Whether no later work needs a Dependency to follow a point that is reached.
  [[nodiscard]] virtual bool has_settled(const SyncPoint& point) { return true; }

  /// Must call `execute` once, and let through what that throws.
  virtual void run(Queue& queue, SequenceNumber seqno, const Command& command, Execute execute) = 0;
  /// A host has waited for this queue for too long, and its call is about to fail.
  virtual void stalled(Queue& queue, double seconds) {}
};
#pragma GCC diagnostic pop
// NOLINTEND(misc-unused-parameters)

namespace detail {
/// A checker and a tracer.
extern std::array<std::atomic<Observer*>, 2> observers;
}  // namespace detail

/// Under the runtime's lock. An observer must never be destroyed, since calls may be under way.
void attach(Observer& observer);
void detach(Observer& observer);

inline bool observed() {
  return detail::observers[0].load(std::memory_order_relaxed) != nullptr ||
         detail::observers[1].load(std::memory_order_relaxed) != nullptr;
}

/// Whether one of them is a checker.
bool checked();

template <class Event, class... Arguments>
void notify(Event event, Arguments&&... arguments) {
  for (const auto& slot : detail::observers) {
    if (Observer* observer = slot.load(std::memory_order_acquire)) (observer->*event)(arguments...);
  }
}

/// Whether observers are to hear of what happens to an allocation at a point.
inline bool is_observed(const Allocation& allocation, const SyncPoint& point) {
  return observed() && allocation.device->backend().is_observable() &&
         (!point.queue || point.queue->backend.is_observable());
}

/// For a back end to run each command through, while observed().
void run_observed(Queue& queue, SequenceNumber seqno, const Command& command,
                  Observer::Execute execute);

/// Whether a point is reached, and no observer needs to be told of work that follows it.
bool is_settled(const SyncPoint& point);

/// As "stream 2", or "the default stream of device 1".
std::string name_of(const Queue::Tag& tag);

/// As Observer::misused(), for this thread's call.
void note_misuse(const std::string& reason);

}  // namespace pitchwise::runtime
