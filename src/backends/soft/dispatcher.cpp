#include "backends/soft/dispatcher.hpp"

#include <cxxabi.h>

#include "backends/soft/execute.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::soft {
namespace {

// One copy can use all cores, so more workers would only serve fairness.
constexpr std::size_t most_workers = 8;
constexpr std::size_t most_callback_threads = 64;

// Moving so many bytes takes as long as the watcher may take to poll.
constexpr std::size_t worth_a_wakeup = std::size_t{16} << 20;

std::size_t bytes_of(const runtime::Command& command) {
  if (const auto* copy = std::get_if<runtime::Copy>(&command)) return copy->region.ref().bytes();
  if (const auto* fill = std::get_if<runtime::Fill>(&command)) return fill->region.ref().bytes();
  if (const auto* copies = std::get_if<runtime::BatchCopy>(&command)) {
    return copies->batch->stats.bytes;
  }
  if (const auto* launch = std::get_if<runtime::Launch>(&command)) {
    constexpr std::size_t for_each_thread = 64;
    const std::size_t blocks = std::min(base::volume(launch->shape.grid), worth_a_wakeup);
    return blocks * base::volume(launch->shape.block) * for_each_thread;
  }
  return 0;
}

// A host may poll memory for the effect of these, without calling us.
bool is_urgent(const runtime::Command& command) {
  return std::holds_alternative<runtime::WriteValue>(command) ||
         std::holds_alternative<runtime::HostCall>(command);
}

}  // namespace

Dispatcher::Dispatcher()
    : workers_("pitchwise-work", std::clamp<std::size_t>(cpu::thread_count(), 2, most_workers),
               [this] { serve_ready_queues(); }),
      callback_threads_("pitchwise-call", most_callback_threads,
                        [this] { serve_host_functions(); }) {}

void Dispatcher::push(Queue& queue, runtime::Command&& command) {
  const bool urgent = is_urgent(command);
  if (supervised && held.note_pushed(queue, command)) watch_timer.wake();
  queue.bytes_unannounced += bytes_of(command);
  queue.incoming.push_back(std::move(command));
  if (queue.state == State::idle) classify(queue);
  const bool watched = watch_timer.watches_queues();
  if (urgent || !watched) wake_worker_if_ready();
  watch_timer.note_submission();
  if (watched && queue.bytes_unannounced >= worth_a_wakeup && queue.state == State::ready) {
    queue.bytes_unannounced = 0;
    watch_timer.wake_early();
  }
}

void Dispatcher::sleep(Queue& queue, SequenceNumber seqno, bool impatient, Guard& guard) {
  if (queue.state == State::running) {
    // A worker that has beaten us to a small job is done before we could fall asleep.
    guard.unlock();
    const bool reached =
        cpu::spin_until(std::chrono::microseconds(10), [&] { return queue.reached(seqno); });
    guard.lock();
    if (reached || queue.state != State::running) return;
  }
  queue.wanted = std::min<SequenceNumber>(queue.wanted, seqno);
  if (queue.reached(seqno)) return;
  impatient_hosts_ += impatient ? 1 : 0;
  impatient ? void(progress.wait_for(guard, timed_wait_interval)) : progress.wait(guard);
  impatient_hosts_ -= impatient ? 1 : 0;
}

// Threads

void Dispatcher::wake(Workers& workers) {
  const Workers::Woken woken = workers.wake_one();
  // The watcher tries again, and adds a worker if kernels have taken them all.
  if (woken == Workers::Woken::system_refused ||
      (woken == Workers::Woken::all_busy && kernels.count() > 0 && !watch_timer.watches_queues())) {
    watch_timer.wake();
  }
}

void Dispatcher::wake_worker_if_ready() {
  if (ready_.any()) wake(workers_);
}

void Dispatcher::ensure_worker_if_ready() {
  if (!workers_.any_waking()) wake_worker_if_ready();
}

WatchTimer::Poll Dispatcher::start_waiting_work(Clock::time_point now) {
  const WatchTimer::Poll poll{
      .time = now,
      .queues_ready = ready_.any(),
      .calls_unstarted = !at_host_function_.empty() && !callback_threads_.any_started(),
      .polls_values_soon = value_waits.polls_soon(),
      .deadline = value_waits.next_poll()};
  if (poll.queues_ready) {
    // The ready queue may write what the kernels are polling for.
    constexpr std::chrono::milliseconds longest_turn{2};
    if (now - last_turn_ >= longest_turn && kernels.on_workers() >= workers_.limit) {
      workers_.limit = std::min(workers_.limit + 1, RunningKernels::limit);
    }
    wake(workers_);
  }
  if (poll.calls_unstarted) wake(callback_threads_);
  return poll;
}

void Dispatcher::resume() {
  paused = false;
  progress.notify_all();
  for (std::size_t call = 0; call < at_host_function_.size(); ++call) wake(callback_threads_);
  wake_worker_if_ready();
  watch_timer.wake();
}

void Dispatcher::serve_ready_queues() {
  for (Guard guard(mutex);;) {
    while (paused || !ready_.any()) workers_.sleep(guard);
    const std::shared_ptr<Queue> queue = ready_.take();
    last_turn_ = Clock::now();
    wake_worker_if_ready();
    run_on_worker(*queue, guard);
  }
}

void Dispatcher::serve_host_functions() {
  for (Guard guard(mutex);;) {
    while (paused || at_host_function_.empty()) callback_threads_.sleep(guard);
    const std::shared_ptr<Queue> queue = std::move(at_host_function_.front());
    at_host_function_.pop_front();
    guard.unlock();
    finish_next(*queue);
    guard.lock();
    --activity_.calling;
    run_on_worker(*queue, guard);
    if (queue->state == State::ready) wake(workers_);
  }
}

// Running commands

// Ends with the batch, so that a busy queue takes turns with the others.
void Dispatcher::run_on_worker(Queue& queue, Guard& guard) {
  queue.state = State::running;
  queue.run_by_host = false;
  ++activity_.on_workers;
  guard.unlock();
  while (!paused && can_run_next(queue)) finish_next(queue);
  guard.lock();
  --activity_.on_workers;
  classify(queue);
  if (exiting) progress.notify_all();
}

void Dispatcher::run_on_host(Queue& queue, SequenceNumber until, bool with_kernels, Guard& guard) {
  queue.state = State::running;
  queue.run_by_host = true;
  ++activity_.on_hosts;
  guard.unlock();
  while (!queue.reached(until) && can_run_next(queue) &&
         (with_kernels || !is_kernel(queue.next()))) {
    finish_next(queue);
  }
  guard.lock();
  --activity_.on_hosts;
  classify(queue);
  if (queue.state == State::ready && queue.reached(until)) wake(workers_);
  if (exiting) progress.notify_all();
}

bool Dispatcher::run_any_on_host(Guard& guard) {
  if (!ready_.any() || is_kernel(ready_.first().next())) return false;
  const std::shared_ptr<Queue> queue = ready_.take();
  run_on_host(*queue, Queue::never, false, guard);
  return true;
}

bool Dispatcher::can_run_next(Queue& queue) const {
  if (queue.position == queue.batch.size() || held.holds_back(queue)) return false;
  const runtime::Command& next = queue.next();
  if (const auto* wait = std::get_if<runtime::WaitValue>(&next)) {
    return std::exchange(queue.wait_is_over, false) || is_over(*wait);
  }
  if (const auto* after = std::get_if<runtime::Dependency>(&next)) return reached(after->point);
  return !std::holds_alternative<runtime::HostCall>(next);
}

void Dispatcher::finish_next(Queue& queue) {
  runtime::Command& next = queue.next();
  const auto* launch = std::get_if<runtime::Launch>(&next);
  if (launch != nullptr) {
    const Guard guard(mutex);
    kernels.enter(queue, *launch);
    wake_worker_if_ready();  // the kernel may poll for what another queue is to write
  }
  try {
    if (runtime::observed()) {
      run_observed(queue, queue.done + 1, next,
                   [&](base::Watch* watch) { execute(next, queue.kernel, watch); });
    } else {
      execute(next, queue.kernel, nullptr);
    }
  } catch (const ::abi::__forced_unwind&) {
    throw;  // a host function is ending its thread, as Python's do at exit
  } catch (...) {
    const Guard guard(mutex);
    if (!queue.failure) queue.failure = std::current_exception();
    queue.has_failure = true;
  }
  if (launch != nullptr) {
    const Guard guard(mutex);
    kernels.leave(queue);
  } else if (const auto* write = std::get_if<runtime::WriteValue>(&next)) {
    // At once, or the next write could replace the value before a wait has seen it.
    const Guard guard(mutex);
    poll_word(write->word.address);
  }
  // Without the mutex, since this may free memory or run the user's destructors.
  next = runtime::Fence{};
  ++queue.position;
  if (supervised.load(std::memory_order_relaxed)) ++commands_finished;
  base::note_release(&queue.done);
  if (++queue.done >= queue.wanted) {
    const Guard guard(mutex);
    release_dependents(queue);
  }
}

// States

// Gives a queue that nobody is running the state that its next command calls for.
void Dispatcher::classify(Queue& queue) {
  using Schedule = HeldQueues::Schedule;
  // A host may be waiting for the device to be quiet before it lets a held queue go on.
  if (held.schedule() > Schedule::cautious && !held.empty()) progress.notify_all();
  if (queue.position == queue.batch.size()) {
    constexpr std::size_t most_kept = 16384;
    queue.batch.clear();
    if (queue.batch.capacity() > most_kept) queue.batch.shrink_to_fit();
    queue.position = 0;
    if (queue.incoming.empty()) {
      queue.state = State::idle;
      queue.bytes_unannounced = 0;
      return;
    }
    queue.batch.swap(queue.incoming);
  }
  const runtime::Command& next = queue.next();
  if (held.holds_back(queue)) {
    if (held.empty() && held.schedule() != Schedule::cautious) watch_timer.wake();
    held.add(queue);
  } else if (const auto* wait = std::get_if<runtime::WaitValue>(&next)) {
    queue.wait_is_over = queue.wait_is_over || is_over(*wait);
    if (queue.wait_is_over) return ready_.add(queue);
    value_waits.park(queue, *wait);
    watch_timer.note_parked_on_value();
  } else if (const auto* after = std::get_if<runtime::Dependency>(&next)) {
    park_on_queue(queue, after->point);
  } else if (std::holds_alternative<runtime::HostCall>(next)) {
    queue.state = State::calling;
    queue.blocked_since = activity_.last_call = Clock::now();
    ++activity_.calling;
    at_host_function_.push_back(queue.shared_from_this());
    wake(callback_threads_);
  } else {
    return ready_.add(queue);
  }
  if (impatient_hosts_ > 0) progress.notify_all();
}

void Dispatcher::park_on_queue(Queue& queue, const runtime::SyncPoint& point) {
  Queue& other = queue_of(point);
  // In this order, either the other queue's thread sees `wanted` or we see its progress.
  other.wanted = std::min<SequenceNumber>(other.wanted, point.seqno);
  if (other.reached(point.seqno)) return ready_.add(queue);
  queue.state = State::on_queue;
  other.dependents.emplace(point.seqno, queue.shared_from_this());
  if (queue.done < queue.allowed) {
    allow(other, point.seqno);
    wake_worker_if_ready();
  }
}

void Dispatcher::allow(Queue& queue, SequenceNumber seqno) {
  for (Queue* link = &queue; link->allowed < seqno;) {
    link->allowed = seqno;
    if (link->reached(seqno)) return;
    if (link->state == State::held) {
      const std::shared_ptr<Queue> kept = link->shared_from_this();
      held.remove(*link);
      return classify(*link);
    }
    if (link->state != State::on_queue) return;
    const runtime::SyncPoint& point = std::get<runtime::Dependency>(link->next()).point;
    link = &queue_of(point);
    seqno = point.seqno;
  }
}

void Dispatcher::release(Queue& queue) {
  ready_.add(queue);
  wake(workers_);
}

// Also wakes the hosts, each of which then sets `wanted` again.
void Dispatcher::release_dependents(Queue& queue) {
  auto& dependents = queue.dependents;
  while (!dependents.empty() && queue.reached(dependents.begin()->first)) {
    release(*dependents.begin()->second);
    dependents.erase(dependents.begin());
  }
  queue.wanted = dependents.empty() ? Queue::never : dependents.begin()->first;
  progress.notify_all();
}

void Dispatcher::poll_word(plan::Address address) {
  value_waits.poll(address, address, [&](Queue& queue) { release(queue); });
}

void Dispatcher::poll_values(Clock::time_point now) {
  value_waits.poll_if_due(now, [&](Queue& queue) { release(queue); });
}

void Dispatcher::poll_value_of(Queue& queue) {
  if (queue.state != State::on_value) return;
  const runtime::WaitValue& wait = std::get<runtime::WaitValue>(queue.next());
  if (is_over(wait)) poll_word(wait.word.address);
}

}  // namespace pitchwise::soft
