#include "cpu/threads.hpp"

#include <hwy/cache_control.h>
#include <pthread.h>

#include <atomic>
#include <csignal>
#include <deque>
#include <memory>
#include <thread>

#include "base/error.hpp"
#include "base/settings.hpp"
#include "cpu/topology.hpp"

namespace pitchwise::cpu {
namespace {

// Waking a sleeping thread takes tens of microseconds, so threads poll for about as long first.
constexpr std::chrono::microseconds polling_time{100};

// Each thread starts on its own run of tasks, so a repeated copy finds its lines in the same core's
// cache, and then steals from the others. The caller never waits for a worker that has not begun.
class Pool {
 public:
  Pool() { slots_.emplace_back(); }

  bool try_run(std::size_t tasks, std::size_t threads, base::FunctionRef<std::size_t> task) {
    if (in_use_.exchange(true, std::memory_order_acquire)) return false;
    grow(threads);
    task_ = &task;
    threads_ = std::min(threads, slots_.size());
    for (std::size_t i = 0; i < threads_; ++i) {
      slots_[i].next.store(tasks * i / threads_, std::memory_order_relaxed);
      slots_[i].end = tasks * (i + 1) / threads_;
    }
    state_.store(open, std::memory_order_release);
    for (std::size_t i = 1; i < threads_; ++i) {
      ++slots_[i].calls;
      slots_[i].calls.notify_one();
    }
    work(0);
    state_ -= open;
    while (!spin_until(polling_time, [&] { return state_.load(std::memory_order_acquire) == 0; })) {
      std::this_thread::yield();
    }
    in_use_.store(false, std::memory_order_release);
    return true;
  }

 private:
  struct WorkerSlot {
    alignas(64) std::atomic<std::size_t> next;
    std::size_t end = 0;
    alignas(64) std::atomic<unsigned> calls;
  };

  // state_ holds this flag while workers may join, plus the number that have.
  static constexpr unsigned open = 1U << 31;

  void grow(std::size_t threads) noexcept {
    std::size_t started = slots_.size();
    try {
      for (; started < threads; ++started) {
        start_thread("pitchwise",
                     [this, &slot = slots_.emplace_back(), started] { serve(slot, started); });
      }
    } catch (const std::exception&) {
      // The system has no more threads to give; the copy runs on those there are.
      if (slots_.size() > started) slots_.pop_back();
    }
  }

  [[noreturn]] void serve(WorkerSlot& slot, std::size_t index) {
    for (unsigned answered = 0;;) {
      if (!spin_until(polling_time, [&] { return slot.calls != answered; }))
        slot.calls.wait(answered);
      answered = slot.calls;
      if (!join()) continue;
      if (index < threads_) work(index);
      state_.fetch_sub(1, std::memory_order_release);
    }
  }

  bool join() {
    unsigned state = state_.load(std::memory_order_relaxed);
    while ((state & open) != 0) {
      if (state_.compare_exchange_weak(state, state + 1, std::memory_order_acquire)) return true;
    }
    return false;
  }

  void work(std::size_t index) {
    for (std::size_t offset = 0; offset < threads_; ++offset) {
      WorkerSlot& slot = slots_[(index + offset) % threads_];
      while (slot.next.load(std::memory_order_relaxed) < slot.end) {
        const std::size_t task = slot.next.fetch_add(1, std::memory_order_relaxed);
        if (task < slot.end) (*task_)(task);
      }
    }
  }

  alignas(64) std::atomic<unsigned> state_;
  const base::FunctionRef<std::size_t>* task_ = nullptr;
  std::size_t threads_ = 0;
  std::atomic<bool> in_use_;
  std::deque<WorkerSlot> slots_;  // the first is the caller's
};

// No lock guards these, so a fork cannot leave one held. Zero means not set, or not yet known.
std::atomic<std::size_t> chosen_count;
std::atomic<std::size_t> default_count;
// Never destroyed: other threads may copy while the process exits.
std::atomic<Pool*> current_pool;
std::atomic<Pool*> parents_pool;  // keeps a forked child's leak checker quiet

Pool& pool() {
  Pool* existing = current_pool.load(std::memory_order_acquire);
  if (existing != nullptr) return *existing;
  auto fresh = std::make_unique<Pool>();
  return current_pool.compare_exchange_strong(existing, fresh.get()) ? *fresh.release() : *existing;
}

// A forked child has none of its parent's workers, and is often given other CPUs.
[[gnu::constructor]] void start_afresh_in_children() {
  pthread_atfork(nullptr, nullptr, [] {
    if (Pool* inherited = current_pool.exchange(nullptr)) parents_pool = inherited;
    default_count = 0;
  });
}

}  // namespace

std::size_t thread_count() {
  if (const std::size_t chosen = chosen_count.load(std::memory_order_relaxed)) return chosen;
  std::size_t count = default_count.load(std::memory_order_relaxed);
  if (count == 0) {
    const auto setting = base::count_setting("PITCHWISE_THREADS", max_threads);
    default_count = count = setting ? *setting : std::min(usable_cpus(), max_threads);
  }
  return count;
}

void set_thread_count(std::size_t count) {
  if (count > max_threads) {
    base::fail(ErrorCode::invalid_value, "{} threads are more than the limit of {}", count,
               max_threads);
  }
  default_count = 0;
  chosen_count = count;
}

void start_thread(const char* name, std::function<void()> body) {
  // The thread inherits this mask. SIGSEGV and SIGBUS stay unblocked, since the program may have a
  // handler that resolves such faults.
  struct Masked {
    sigset_t previous{};
    Masked() {
      sigset_t blocked;
      sigfillset(&blocked);
      sigdelset(&blocked, SIGSEGV);
      sigdelset(&blocked, SIGBUS);
      pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    }
    ~Masked() { pthread_sigmask(SIG_SETMASK, &previous, nullptr); }
  } const masked;
  std::thread([name, run = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    adopt_process_affinity();
    run();
  }).detach();
}

void relax() { hwy::Pause(); }

void run_tasks(std::size_t tasks, std::size_t threads, base::FunctionRef<std::size_t> task) {
  if (threads > 1 && pool().try_run(tasks, threads, task)) return;
  for (std::size_t index = 0; index < tasks; ++index) task(index);
}

}  // namespace pitchwise::cpu
