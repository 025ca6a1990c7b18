// The states of queues. scheduler_threads.cpp has the threads that drive them.
#include "backends/soft/scheduler.hpp"

#include <cxxabi.h>

#include "backends/soft/execute.hpp"
#include "cpu/threads.hpp"
#include "runtime/module.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::soft {
namespace {

using runtime::Patience;
using runtime::Ticket;

// A host that may give up looks again this often.
constexpr std::chrono::milliseconds impatient_nap{1};
// Work that has been held for so long has stalled.
constexpr std::chrono::milliseconds stall{10};

// Moving so many bytes takes as long as the watcher may take to look in.
constexpr std::size_t worth_a_wakeup = std::size_t{16} << 20;

std::size_t bytes_of(const runtime::Command& command) {
  if (const auto* copy = std::get_if<runtime::Copy>(&command)) return copy->box.region().bytes();
  if (const auto* fill = std::get_if<runtime::Fill>(&command)) return fill->box.region().bytes();
  if (const auto* copies = std::get_if<runtime::Copies>(&command)) {
    return copies->batch->survey.bytes;
  }
  if (const auto* launch = std::get_if<runtime::Launch>(&command)) {
    constexpr std::size_t for_each_thread = 64;
    const std::size_t blocks = std::min(base::volume(launch->shape.grid), worth_a_wakeup);
    return blocks * base::volume(launch->shape.block) * for_each_thread;
  }
  return 0;
}

// A host may be looking out for these without calling us.
bool is_observable(const runtime::Command& command) {
  return std::holds_alternative<runtime::Write>(command) ||
         std::holds_alternative<runtime::Call>(command);
}

bool is_kernel(const runtime::Command& command) {
  return std::holds_alternative<runtime::Launch>(command);
}

// All queues are this back end's.
Queue& queue_of(const runtime::Point& point) { return static_cast<Queue&>(*point.queue); }

}  // namespace

void Scheduler::push(Queue& queue, runtime::Command&& command) {
  const std::size_t bytes = bytes_of(command);
  const bool observable = is_observable(command);
  const Guard guard(mutex_);
  if (supervised_) note_pushed(queue, command);
  queue.incoming_.push_back(std::move(command));
  queue.bytes_unannounced_ += bytes;
  if (queue.state_ == State::idle) classify(queue);
  submitted_ = true;
  if ((observable || !watching_queues_) && has_ready_queue()) rouse(workers_);
  if (!std::exchange(watching_queues_, true)) {
    watcher_wake_.notify_one();
  } else if (queue.bytes_unannounced_ >= worth_a_wakeup && queue.state_ == State::ready) {
    queue.bytes_unannounced_ = 0;
    if (!std::exchange(hurried_, true)) watcher_wake_.notify_one();
  }
}

void Scheduler::hasten(Queue& queue) {
  Guard guard(mutex_);
  poll_value_of(*first_obstacle(queue, 0).first);
  if (supervised_) {
    const Clock::time_point now = Clock::now();
    // A host that asks less often has work of its own, and is not waiting.
    constexpr std::chrono::milliseconds busy_polling{150};
    if (now - std::exchange(last_query_, now) > busy_polling) queries_ = {};
    release_for_host(queue, queue.pushed_);
    check_for_stall(queue, queries_, guard);
  }
  if (workers_.wakeups == 0 && has_ready_queue()) rouse(workers_);
  if (!exiting_) return;
  resume();
  progress_.wait_for(guard, impatient_nap);
  pause(guard);
}

void Scheduler::wait(Queue& queue, Ticket ticket, Patience patience) {
  Guard guard(mutex_);
  bool resumed = false;
  try {
    wait_for(queue, ticket, patience, resumed, guard);
  } catch (const Error&) {
    if (resumed) pause(guard);
    throw;
  }
  if (resumed) pause(guard);
}

void Scheduler::wait_for(Queue& queue, Ticket ticket, Patience patience, bool& resumed,
                         Guard& guard) {
  Vigil vigil;
  while (!queue.reached(ticket)) {
    if (supervised_) {
      poll_value_of(*first_obstacle(queue, ticket).first);
      if (release_for_host(queue, ticket)) continue;
      check_for_stall(queue, vigil, guard);
    }
    const auto [first, until] = first_obstacle(queue, ticket);
    const std::shared_ptr<Queue> obstacle = first->shared_from_this();
    poll_value_of(*obstacle);
    // A host that runs a kernel could not time it out, nor release what it polls for.
    const bool with_kernels = sees_kernels_through(patience) && !supervised_;
    if (obstacle->state_ == State::ready && (with_kernels || !is_kernel(obstacle->next()))) {
      run_for_host(*obstacle, until, with_kernels, guard);
      continue;
    }
    if (exiting_ && obstacle->state_ != State::running && !std::exchange(resumed, true)) resume();
    if (has_ready_queue()) rouse(workers_);
    if (gives_up(*obstacle, patience)) break;
    sleep(queue, ticket, patience != Patience::unlimited || supervised_, guard);
  }
}

// Any other host may be the one that a kernel is polling for, or may be all that delays the exit.
bool Scheduler::sees_kernels_through(Patience patience) const {
  return patience == Patience::unlimited || (patience == Patience::unless_blocked && !exiting_);
}

// Whether a host function will return, or lead to some value, cannot be known; so it is given time.
bool Scheduler::gives_up(const Queue& obstacle, Patience patience) {
  if (obstacle.kernel_context_ != nullptr) {
    return !sees_kernels_through(patience) && Clock::now() - obstacle.held_since_ >= stall;
  }
  if (patience == Patience::unlimited || obstacle.state_ == State::running) return false;
  if (obstacle.state_ == State::held) return false;
  // It is at a kernel, for a worker to take; unless kernels have taken all that there can be.
  if (obstacle.state_ == State::ready) return in_kernels_.size() >= most_kernels;
  const bool others_move = working_ + helping_ > 0 || has_ready_queue();
  if (obstacle.state_ == State::on_value && !others_move && calling_ == 0) return true;
  if (patience == Patience::while_moving) return Clock::now() - obstacle.held_since_ >= stall;
  return obstacle.state_ == State::on_value && !others_move &&
         Clock::now() - last_call_ >= std::chrono::milliseconds(500);
}

// Follows queues that are parked on others to one that is not, and tells how far that must get.
std::pair<Queue*, Ticket> Scheduler::first_obstacle(Queue& queue, Ticket ticket) {
  Queue* obstacle = &queue;
  while (obstacle->state_ == State::on_queue) {
    const runtime::Point& point = std::get<runtime::After>(obstacle->next()).point;
    obstacle = &queue_of(point);
    ticket = point.ticket;
  }
  return {obstacle, ticket};
}

void Scheduler::sleep(Queue& queue, Ticket ticket, bool impatient, Guard& guard) {
  if (queue.state_ == State::running) {
    // A worker that has beaten us to a small job is done before we could fall asleep.
    guard.unlock();
    const bool reached =
        cpu::spin_until(std::chrono::microseconds(10), [&] { return queue.reached(ticket); });
    guard.lock();
    if (reached || queue.state_ != State::running) return;
  }
  queue.wanted_ = std::min<Ticket>(queue.wanted_, ticket);
  if (queue.reached(ticket)) return;
  impatient_hosts_ += impatient ? 1 : 0;
  impatient ? void(progress_.wait_for(guard, impatient_nap)) : progress_.wait(guard);
  impatient_hosts_ -= impatient ? 1 : 0;
}

std::exception_ptr Scheduler::take_failure(Queue& queue) {
  const Guard guard(mutex_);
  queue.failed_ = false;
  return std::exchange(queue.failure_, nullptr);
}

// Queues that a host has run stay listed until they come to the front.
bool Scheduler::has_ready_queue() {
  auto& jobs = workers_.jobs;
  for (; !jobs.empty() && jobs.front()->state_ != State::ready; jobs.pop_front()) {
    jobs.front()->listed_as_ready_ = false;
  }
  return !jobs.empty();
}

// Ends with the batch, so that a busy queue takes turns with the others.
void Scheduler::run(Queue& queue, Guard& guard) {
  queue.state_ = State::running;
  queue.run_by_host_ = false;
  ++working_;
  guard.unlock();
  while (!paused_ && can_run_next(queue)) finish_next(queue);
  guard.lock();
  --working_;
  classify(queue);
  if (exiting_) progress_.notify_all();
}

void Scheduler::run_for_host(Queue& queue, Ticket until, bool with_kernels, Guard& guard) {
  queue.state_ = State::running;
  queue.run_by_host_ = true;
  ++helping_;
  guard.unlock();
  while (!queue.reached(until) && can_run_next(queue) &&
         (with_kernels || !is_kernel(queue.next()))) {
    finish_next(queue);
  }
  guard.lock();
  --helping_;
  classify(queue);
  if (queue.state_ == State::ready && queue.reached(until)) rouse(workers_);
  if (exiting_) progress_.notify_all();
}

void Scheduler::call(Queue& queue, Guard& guard) {
  guard.unlock();
  finish_next(queue);
  guard.lock();
  --calling_;
  run(queue, guard);
  if (queue.state_ == State::ready) rouse(workers_);
}

bool Scheduler::can_run_next(Queue& queue) const {
  if (queue.position_ == queue.batch_.size() || holds_back(queue)) return false;
  const runtime::Command& next = queue.next();
  if (const auto* wait = std::get_if<runtime::Wait>(&next)) {
    return std::exchange(queue.wait_is_over_, false) || is_over(*wait);
  }
  if (const auto* after = std::get_if<runtime::After>(&next)) return reached(after->point);
  return !std::holds_alternative<runtime::Call>(next);
}

void Scheduler::finish_next(Queue& queue) {
  runtime::Command& next = queue.next();
  const auto* launch = std::get_if<runtime::Launch>(&next);
  if (launch != nullptr) enter_kernel(queue, *launch);
  try {
    if (runtime::observed()) {
      run_observed(queue, queue.done_ + 1, next,
                   [&](base::Watch* watch) { execute(next, queue.kernel_, watch); });
    } else {
      execute(next, queue.kernel_, nullptr);
    }
  } catch (const abi::__forced_unwind&) {
    throw;  // a host function is ending its thread, as Python's do at exit
  } catch (...) {
    const Guard guard(mutex_);
    if (!queue.failure_) queue.failure_ = std::current_exception();
    queue.failed_ = true;
  }
  if (launch != nullptr) leave_kernel(queue);
  if (const auto* write = std::get_if<runtime::Write>(&next)) {
    // At once, so that no wait for this value misses it for the next.
    const Guard guard(mutex_);
    release_values(write->word.address, write->word.address);
  }
  // Without the mutex, since this may free memory or run the user's destructors.
  next = runtime::Fence{};
  ++queue.position_;
  if (supervised_.load(std::memory_order_relaxed)) ++finished_;
  if (++queue.done_ >= queue.wanted_) {
    const Guard guard(mutex_);
    release_dependents(queue);
  }
}

void Scheduler::enter_kernel(Queue& queue, const runtime::Launch& launch) {
  const Guard guard(mutex_);
  in_kernels_.push_back(&queue);
  queue.kernel_context_ = &launch.module->context();
  queue.held_since_ = Clock::now();
  queue.kernel_.abandon.store(false, std::memory_order_relaxed);
  queue.kernel_.idle_rounds.store(0, std::memory_order_relaxed);
  // It may poll for what another queue is to write.
  if (has_ready_queue()) rouse(workers_);
}

void Scheduler::leave_kernel(Queue& queue) {
  const Guard guard(mutex_);
  std::erase(in_kernels_, &queue);
  const runtime::Context* context = std::exchange(queue.kernel_context_, nullptr);
  if (!context->fault.happened()) return;
  // No later kernel of the context will write what these are polling for.
  for (Queue* other : in_kernels_) {
    if (other->kernel_context_ == context) other->kernel_.abandon = true;
  }
}

// Gives a queue that nobody is running the state that its next command calls for.
void Scheduler::classify(Queue& queue) {
  // A host may be waiting for all to be quiet.
  if (schedule_ > Supervision::Schedule::cautious && !held_.empty()) progress_.notify_all();
  if (queue.position_ == queue.batch_.size()) {
    constexpr std::size_t most_kept = 16384;
    queue.batch_.clear();
    if (queue.batch_.capacity() > most_kept) queue.batch_.shrink_to_fit();
    queue.position_ = 0;
    if (queue.incoming_.empty()) {
      queue.state_ = State::idle;
      queue.bytes_unannounced_ = 0;
      return;
    }
    queue.batch_.swap(queue.incoming_);
  }
  const runtime::Command& next = queue.next();
  if (holds_back(queue)) {
    hold(queue);
  } else if (const auto* wait = std::get_if<runtime::Wait>(&next)) {
    queue.wait_is_over_ = queue.wait_is_over_ || is_over(*wait);
    if (queue.wait_is_over_) return make_ready(queue);
    queue.state_ = State::on_value;
    queue.held_since_ = Clock::now();
    on_values_.emplace(wait->word.address, Parked{*wait, queue.shared_from_this()});
    parked_ = true;
    if (!std::exchange(watching_values_, true)) watcher_wake_.notify_one();
  } else if (const auto* after = std::get_if<runtime::After>(&next)) {
    park_on_queue(queue, after->point);
  } else if (std::holds_alternative<runtime::Call>(next)) {
    queue.state_ = State::calling;
    queue.held_since_ = last_call_ = Clock::now();
    ++calling_;
    callers_.jobs.push_back(queue.shared_from_this());
    rouse(callers_);
  } else {
    return make_ready(queue);
  }
  if (impatient_hosts_ > 0) progress_.notify_all();
}

void Scheduler::make_ready(Queue& queue) {
  queue.state_ = State::ready;
  if (!std::exchange(queue.listed_as_ready_, true)) {
    workers_.jobs.push_back(queue.shared_from_this());
  }
}

void Scheduler::park_on_queue(Queue& queue, const runtime::Point& point) {
  Queue& other = queue_of(point);
  // In this order, either the other queue sees our wish or we see its progress.
  other.wanted_ = std::min<Ticket>(other.wanted_, point.ticket);
  if (other.reached(point.ticket)) return make_ready(queue);
  queue.state_ = State::on_queue;
  other.dependents_.emplace(point.ticket, queue.shared_from_this());
  if (queue.done_ < queue.allowed_) {
    allow(other, point.ticket);
    if (has_ready_queue()) rouse(workers_);
  }
}

// Also tells the hosts, which then name again what they want.
void Scheduler::release_dependents(Queue& queue) {
  auto& dependents = queue.dependents_;
  while (!dependents.empty() && queue.reached(dependents.begin()->first)) {
    make_ready(*dependents.begin()->second);
    dependents.erase(dependents.begin());
    rouse(workers_);
  }
  queue.wanted_ = dependents.empty() ? Queue::never : dependents.begin()->first;
  progress_.notify_all();
}

void Scheduler::poll_value_of(Queue& queue) {
  if (queue.state_ != State::on_value) return;
  const runtime::Wait& wait = std::get<runtime::Wait>(queue.next());
  if (is_over(wait)) release_values(wait.word.address, wait.word.address);
}

void Scheduler::release_values(plan::Address first, plan::Address last) {
  for (auto parked = on_values_.lower_bound(first);
       parked != on_values_.end() && parked->first <= last;) {
    if (!is_over(parked->second.wait)) {
      ++parked;
      continue;
    }
    Queue& queue = *parked->second.queue;
    queue.wait_is_over_ = true;
    make_ready(queue);
    parked = on_values_.erase(parked);
    rouse(workers_);
  }
}

}  // namespace pitchwise::soft
