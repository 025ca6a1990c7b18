#include "cpu/pool.hpp"

#include <algorithm>
#include <span>
#include <thread>

#include "base/thread_sanitizer.hpp"

namespace pitchwise::cpu {
namespace {

// Waking a sleeping thread takes tens of microseconds, so threads poll for about as long first.
constexpr std::chrono::microseconds polling_time{100};
// Asking the system to wake one takes a few, so a thread invites several.
constexpr std::size_t invitations_each = 4;
// Further seats share runs of tasks, which keeps a job small enough for the stack.
constexpr std::size_t most_runs = 64;

}  // namespace

Placement::Placement(std::vector<NumaNode> nodes) : nodes_(std::move(nodes)) {
  for (const NumaNode& node : nodes_) cpus_ += node.cpus.size();
}

const NumaNode& Placement::node_of_worker(std::size_t worker) const {
  auto node = nodes_.begin();
  for (worker %= cpus_; worker >= node->cpus.size(); ++node) worker -= node->cpus.size();
  return *node;
}

std::size_t Placement::worker_for(std::size_t rank, std::size_t home,
                                  std::size_t callers_node) const {
  if (rank + 1 >= cpus_) return rank + 1;
  std::size_t first = 0;
  std::size_t callers = 0;
  for (std::size_t start = 0; const NumaNode& node : nodes_) {
    // Memory may lie on a node where the process has no CPU.
    if (node.number == home ||
        (node.number == callers_node && std::ranges::count(nodes_, home, &NumaNode::number) == 0))
      first = start;
    start += node.cpus.size();
    if (node.number == callers_node) callers = start - 1;
  }
  const bool passes_caller = rank >= (callers + cpus_ - first) % cpus_;
  return (first + rank + (passes_caller ? 1 : 0)) % cpus_;
}

struct Pool::Job {
  /// Plain numbers, so that those which are not used cost nothing.
  struct alignas(64) Run {
    std::size_t next;
    std::size_t end;
  };

  base::FunctionRef<std::size_t> task;
  std::size_t threads;
  std::size_t capacity;
  std::span<Run> runs;
  std::size_t home = 0;
  std::size_t callers_node = 0;
};

/// It lies on the stack of the thread that sends it.
struct Pool::Invitation {
  Job* job = nullptr;
  std::size_t seat = 0;
  Worker* worker = nullptr;
  std::atomic<bool> is_done;

  // Withdraws it, or waits for the worker that has taken it.
  void close() {
    void* open = this;
    if (worker == nullptr || worker->state.compare_exchange_strong(open, nullptr)) return;
    while (!spin_until(polling_time, [&] { return is_done.load(std::memory_order_acquire); })) {
      std::this_thread::yield();
    }
    base::note_acquire(&is_done);
  }
};

void Pool::run(const void* memory, std::size_t tasks, std::size_t threads,
               base::FunctionRef<std::size_t> task) {
  std::array<Job::Run, most_runs> runs;
  Job job{task, threads, std::max(threads, thread_count()),
          std::span(runs).first(std::min(threads, most_runs))};
  for (std::size_t i = 0; i < job.runs.size(); ++i) {
    runs[i] = {tasks * i / job.runs.size(), tasks * (i + 1) / job.runs.size()};
  }
  if (placement_.has_several_nodes()) {
    job.callers_node = current_node();
    job.home = memory != nullptr ? node_of(memory).value_or(job.callers_node) : job.callers_node;
  }
  ++jobs_;
  demand_ += threads;
  take_seat(job, 0);
  demand_ -= threads;
  --jobs_;
}

std::size_t Pool::share_of(const Job& job) const {
  const std::size_t others = demand_.load(std::memory_order_relaxed) - job.threads;
  if (others + job.threads <= job.capacity) return job.threads;
  const std::size_t even = job.capacity / jobs_.load(std::memory_order_relaxed);
  const std::size_t spare = job.capacity - std::min(others, job.capacity);
  return std::clamp<std::size_t>(std::max(even, spare), 1, job.threads);
}

void Pool::take_seat(Job& job, std::size_t seat) {
  std::array<Invitation, invitations_each> invitations;
  for (std::size_t next = seat * invitations_each; Invitation & invitation : invitations) {
    if (++next >= share_of(job)) break;
    invitation.job = &job;
    invitation.seat = next;
    invite(invitation);
  }
  work(job, seat);
  for (Invitation& invitation : invitations) invitation.close();
}

void Pool::work(Job& job, std::size_t seat) const {
  for (std::size_t offset = 0; offset < job.runs.size(); ++offset) {
    Job::Run& run = job.runs[(seat + offset) % job.runs.size()];
    const std::atomic_ref next(run.next);
    while (next.load(std::memory_order_relaxed) < run.end) {
      if (seat >= share_of(job)) return;
      const std::size_t task = next.fetch_add(1, std::memory_order_relaxed);
      if (task < run.end) job.task(task);
    }
  }
}

// To the seat's own worker or, if that is busy, the next that is not.
void Pool::invite(Invitation& invitation) {
  const Job& job = *invitation.job;
  std::size_t number = invitation.seat - 1;
  if (placement_.has_several_nodes())
    number = placement_.worker_for(number, job.home, job.callers_node);
  for (; number < workers_.size(); ++number) {
    Worker& worker = workers_[number];
    void* idle = nullptr;
    base::note_release(&worker.state);
    if (!worker.state.compare_exchange_strong(idle, &invitation)) continue;
    invitation.worker = &worker;
    ++worker.calls;
    worker.calls.notify_one();
    // If the system has no more threads to give, the job runs on those there are.
    if (!worker.has_thread) worker.has_thread = start(number);
    return;
  }
}

bool Pool::start(std::size_t number) noexcept try {
  start_thread("pitchwise", [this, number] {
    workers_[number].has_thread = true;
    if (placement_.has_several_nodes()) bind_thread(placement_.node_of_worker(number).cpus);
    serve(workers_[number]);
  });
  return true;
} catch (const std::exception&) {
  return false;
}

void Pool::serve(Worker& worker) {
  for (unsigned answered = 0;;) {
    if (!spin_until(polling_time, [&] { return worker.calls != answered; }))
      worker.calls.wait(answered);
    answered = worker.calls;
    void* state = worker.state;
    if (state == nullptr || !worker.state.compare_exchange_strong(state, this)) continue;
    Invitation& invitation = *static_cast<Invitation*>(state);
    base::note_acquire(&worker.state);
    take_seat(*invitation.job, invitation.seat);
    worker.state = nullptr;
    base::note_release(&invitation.is_done);
    invitation.is_done.store(true, std::memory_order_release);
  }
}

}  // namespace pitchwise::cpu
