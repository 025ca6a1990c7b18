#include "cpu/threads.hpp"

#include <hwy/cache_control.h>
#include <pthread.h>

#include <atomic>
#include <csignal>
#include <memory>
#include <thread>

#include "base/error.hpp"
#include "base/settings.hpp"
#include "cpu/last_thread.hpp"
#include "cpu/pool.hpp"

namespace pitchwise::cpu {
namespace {

// No lock guards these, so a fork cannot leave one held. Zero means not set, or not yet known.
std::atomic<std::size_t> chosen_count;
std::atomic<std::size_t> default_count;
std::atomic<std::size_t> default_cores;
// Never destroyed: other threads may copy while the process exits.
std::atomic<Pool*> current_pool;
std::atomic<Pool*> parents_pool;  // keeps a forked child's leak checker quiet

std::optional<std::size_t> count_in_environment() {
  return base::count_setting("PITCHWISE_THREADS", max_threads);
}

Pool& pool() {
  Pool* existing = current_pool.load(std::memory_order_acquire);
  if (existing != nullptr) return *existing;
  auto fresh = std::make_unique<Pool>(detect_nodes(allowed_cpus()));
  return current_pool.compare_exchange_strong(existing, fresh.get()) ? *fresh.release() : *existing;
}

// A forked child has none of its parent's workers, and is often given other CPUs.
[[gnu::constructor]] void start_afresh_in_children() {
  pthread_atfork(nullptr, nullptr, [] {
    if (Pool* inherited = current_pool.exchange(nullptr)) parents_pool = inherited;
    default_count = default_cores = 0;
  });
}

}  // namespace

std::size_t thread_count() {
  if (const std::size_t chosen = chosen_count.load(std::memory_order_relaxed)) return chosen;
  std::size_t count = default_count.load(std::memory_order_relaxed);
  if (count == 0) {
    const auto setting = count_in_environment();
    default_count = count = setting ? *setting : std::min(usable_cpus(), max_threads);
  }
  return count;
}

void set_thread_count(std::size_t count) {
  if (count > max_threads) {
    base::fail(ErrorCode::invalid_value, "{} threads are more than the limit of {}", count,
               max_threads);
  }
  default_count = default_cores = 0;
  chosen_count = count;
}

bool is_thread_count_given() {
  return chosen_count.load(std::memory_order_relaxed) != 0 || count_in_environment();
}

std::size_t copy_thread_count() {
  if (const std::size_t chosen = chosen_count.load(std::memory_order_relaxed)) return chosen;
  std::size_t count = default_cores.load(std::memory_order_relaxed);
  if (count == 0) {
    default_cores = count = count_in_environment() ? max_threads : count_cores(allowed_cpus());
  }
  return std::min(count, thread_count());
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
    count_own_thread();
    adopt_process_affinity();
    run();
  }).detach();
}

void relax() { hwy::Pause(); }

void run_tasks(std::size_t tasks, std::size_t threads, base::FunctionRef<std::size_t> task) {
  run_tasks_near(nullptr, tasks, threads, task);
}

void run_tasks_near(const void* memory, std::size_t tasks, std::size_t threads,
                    base::FunctionRef<std::size_t> task) {
  if (threads > 1) return pool().run(memory, tasks, threads, task);
  for (std::size_t index = 0; index < tasks; ++index) task(index);
}

}  // namespace pitchwise::cpu
