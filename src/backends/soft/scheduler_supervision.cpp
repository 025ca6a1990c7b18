// Holding commands back, and noticing stalls. None of this runs without supervision.
#include "backends/soft/scheduler.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"

namespace pitchwise::soft {
namespace {

using runtime::Ticket;
using std::chrono::milliseconds;
using Schedule = Supervision::Schedule;

// A host may be looking out for a command without calling us, so that is held for no longer. Each
// time that this happens, the next ones are held for less.
constexpr milliseconds longest_hold{50};
constexpr std::size_t lookouts_to_halve_hold = 4;
// It may also be looking out for any other, and is given half the hang timeout, or else this.
constexpr milliseconds default_patience{5000};
// A host function that takes longer may be waiting for something.
constexpr milliseconds brief_call{10};
// A kernel has stopped polling if it has not said otherwise for so long.
constexpr milliseconds polling_over{250};

bool host_can_see(const runtime::Command& command) {
  const auto* write = std::get_if<runtime::Write>(&command);
  if (write == nullptr) return std::holds_alternative<runtime::Call>(command);
  return !write->word.hold || write->word.hold->host_may_touch();
}

bool has_effect(const runtime::Command& command) {
  return std::visit(
      []<class T>(const T&) {
        using namespace runtime;
        return std::same_as<T, runtime::Copy> || std::same_as<T, Copies> || std::same_as<T, Fill> ||
               std::same_as<T, Launch> || std::same_as<T, Write> || std::same_as<T, Call>;
      },
      command);
}

}  // namespace

void Scheduler::adopt(const Supervision& supervision) {
  const Guard guard(mutex_);
  schedule_ = supervision.schedule;
  hang_timeout_ = supervision.hang_timeout;
  supervised_ = schedule_ != Schedule::eager || hang_timeout_.count() > 0;
  dice_.seed(supervision.seed);
  lookouts_ = 0;
  allow_all();
}

Scheduler::Clock::duration Scheduler::patience() const {
  return hang_timeout_.count() > 0 ? hang_timeout_ / 2 : default_patience;
}

bool Scheduler::holds_back(Queue& queue) const {
  const Schedule schedule = schedule_.load(std::memory_order_relaxed);
  if (schedule == Schedule::eager || queue.done_ < queue.allowed_) return false;
  return schedule == Schedule::cautious ? host_can_see(queue.next()) : has_effect(queue.next());
}

void Scheduler::note_pushed(Queue& queue, const runtime::Command& command) {
  queue.pushed_ = queue.last() + 1;
  if (std::holds_alternative<runtime::Write>(command)) queue.last_write_ = queue.pushed_;
  if (schedule_ == Schedule::eager || !host_can_see(command)) return;
  const auto hold =
      Clock::duration(longest_hold) * lookouts_to_halve_hold / (lookouts_to_halve_hold + lookouts_);
  due_.push_back({Clock::now() + Clock::duration(hold), queue.shared_from_this(), queue.pushed_});
  if (due_.size() == 1) watcher_wake_.notify_one();
}

void Scheduler::hold(Queue& queue) {
  queue.state_ = State::held;
  queue.held_since_ = Clock::now();
  held_.push_back(queue.shared_from_this());
  if (held_.size() == 1 && schedule_ != Schedule::cautious) watcher_wake_.notify_one();
}

void Scheduler::allow(Queue& queue, Ticket ticket) {
  for (Queue* link = &queue; link->allowed_ < ticket;) {
    link->allowed_ = ticket;
    if (link->reached(ticket)) return;
    if (link->state_ == State::held) {
      const std::shared_ptr<Queue> kept = link->shared_from_this();
      std::erase(held_, kept);
      return classify(*link);
    }
    if (link->state_ != State::on_queue) return;
    const runtime::Point& point = std::get<runtime::After>(link->next()).point;
    link = static_cast<Queue*>(point.queue.get());
    ticket = point.ticket;
  }
}

void Scheduler::allow_all() {
  for (const auto& queue : std::vector(held_)) allow(*queue, queue->pushed_);
  if (has_ready_queue()) rouse(workers_);
}

// For when allowed work is blocked on a value, a kernel or a host function. Value writes are the
// likeliest to help.
void Scheduler::allow_more() {
  bool helped = false;
  for (const auto& queue : std::vector(held_)) {
    if (queue->reached(queue->last_write_)) continue;
    allow(*queue, queue->last_write_);
    helped = true;
  }
  if (!helped) return allow_all();
  if (has_ready_queue()) rouse(workers_);
}

bool Scheduler::is_polling(Queue& queue, Clock::time_point now) {
  const std::uint64_t rounds = queue.kernel_.idle_rounds;
  if (std::exchange(queue.rounds_seen_, rounds) != rounds) queue.polled_at_ = now;
  return rounds > 0 && now - queue.polled_at_ < polling_over;
}

// Whether nothing will happen unless some host, or some host function, does something.
bool Scheduler::is_quiet() {
  const Clock::time_point now = Clock::now();
  const auto polling =
      std::ranges::count_if(in_kernels_, [&](Queue* queue) { return is_polling(*queue, now); });
  return working_ + helping_ == static_cast<std::size_t>(polling) && !has_ready_queue() &&
         (calling_ == 0 || now - last_call_ >= brief_call);
}

bool Scheduler::release_for_host(Queue& queue, Ticket ticket) {
  if (schedule_ != Schedule::random) allow(queue, ticket);
  if (held_.empty() || !is_quiet()) return false;
  if (schedule_ != Schedule::random) {
    allow_more();
    return true;
  }
  // The order in which queues came to be held is not repeatable.
  std::ranges::sort(held_, {},
                    [](const auto& held) { return std::pair(held->tag.owner, held->tag.number); });
  Queue& chosen = *held_[dice_() % held_.size()];
  allow(chosen, chosen.done_ + 1);
  if (has_ready_queue()) rouse(workers_);
  return true;
}

Scheduler::Clock::time_point Scheduler::release_overdue(Clock::time_point now) {
  for (; !due_.empty() && due_.front().time <= now; due_.pop_front()) {
    const Due& due = due_.front();
    if (due.queue->allowed_ >= due.ticket) continue;
    allow(*due.queue, due.ticket);
    ++lookouts_;
  }
  const Clock::time_point next = due_.empty() ? Clock::time_point::max() : due_.front().time;
  if (held_.empty() || schedule_ == Schedule::cautious) return next;

  const bool overdue = std::ranges::any_of(
      held_, [&](const auto& queue) { return now - queue->held_since_ >= patience(); });
  const bool blocked = std::ranges::any_of(on_values_, [](const auto& parked) {
    return parked.second.queue->done_ < parked.second.queue->allowed_;
  });
  if (overdue) allow_all();
  if (blocked && is_quiet()) allow_more();
  return std::min(next, now + brief_call);
}

void Scheduler::check_for_stall(Queue& queue, Vigil& vigil, Guard& guard) {
  if (hang_timeout_.count() == 0) return;
  const Clock::time_point now = Clock::now();
  const std::uint64_t finished = finished_;
  if (vigil.finished != finished || !held_.empty() || !is_quiet()) vigil = {finished, now};
  // A program that cleans up after a stall need not sit through each one in full.
  const Clock::duration limit = stalled_at_ == finished ? hang_timeout_ / 10 : hang_timeout_;
  if (now - vigil.since < limit) return;
  const bool is_news = std::exchange(stalled_at_, finished) != finished;
  const std::chrono::duration<double> waited = hang_timeout_;
  vigil = {};
  guard.unlock();
  if (is_news) runtime::notify(&runtime::Observer::stalled, queue, waited.count());
  guard.lock();
  for (Queue* running : in_kernels_) {
    if (is_polling(*running, now)) running->kernel_.abandon = true;
  }
  runtime::refuse(runtime::Status::timeout, "the device has made no progress for {} seconds",
                  waited.count());
}

void Scheduler::run_out(Guard& guard, const auto& release) {
  for (Vigil vigil;; progress_.wait_for(guard, milliseconds(1))) {
    release();
    if (has_ready_queue()) rouse(workers_);
    if (vigil.finished != finished_) vigil = {finished_, Clock::now()};
    if (is_quiet() || Clock::now() - vigil.since >= patience()) return;
  }
}

void Scheduler::settle() {
  Guard guard(mutex_);
  run_out(guard, [&] { allow_all(); });
}

// Kernels are checked as they run. Host functions stay held: what they use may be gone.
void Scheduler::finish_for_exit(Guard& guard) {
  due_.clear();
  const auto is_call = [](const runtime::Command& command) {
    return std::holds_alternative<runtime::Call>(command);
  };
  run_out(guard, [&] {
    for (const auto& queue : std::vector(held_)) {
      const auto rest = std::span(queue->batch_).subspan(queue->position_);
      const auto before_call = std::ranges::find_if(rest, is_call) - rest.begin();
      allow(*queue, queue->done_ + static_cast<Ticket>(before_call));
    }
  });
}

}  // namespace pitchwise::soft
