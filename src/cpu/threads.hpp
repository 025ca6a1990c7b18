// The threads that share large copies. Safe to use from many threads and in a forked child.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

#include "base/function_ref.hpp"

namespace pitchwise::cpu {

inline constexpr std::size_t max_threads = 1024;

/// As pitchwise::thread_count() and pitchwise::set_thread_count().
std::size_t thread_count();
void set_thread_count(std::size_t count);
/// Whether the user has set that count.
bool is_thread_count_given();
/// The most for a copy. By default that is one for each core, since its hardware threads share the
/// core's path to memory.
std::size_t copy_thread_count();

/// Calls task(0) to task(tasks - 1) on up to `threads` threads, the caller among them, and returns
/// when all have returned. A task must not throw. Callers share the workers, as pool.hpp says.
void run_tasks(std::size_t tasks, std::size_t threads, base::FunctionRef<std::size_t> task);
/// The same, with the workers of the NUMA node that holds `memory` first. Null is the caller's
/// node.
void run_tasks_near(const void* memory, std::size_t tasks, std::size_t threads,
                    base::FunctionRef<std::size_t> task);

/// Starts a detached thread that takes none of the program's signals and may run on all of its
/// CPUs. The body never returns. Throws std::system_error if the system has none to give.
void start_thread(const char* name, std::function<void()> body);

/// Tells the CPU that this thread is spinning.
void relax();

/// Polls for up to `limit`, and tells whether the condition was met.
template <class Condition>
bool spin_until(std::chrono::microseconds limit, const Condition& met) {
  if (met()) return true;
  const auto deadline = std::chrono::steady_clock::now() + limit;
  do {
    for (int i = 0; i < 16; ++i) {
      if (met()) return true;
      relax();
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

}  // namespace pitchwise::cpu
