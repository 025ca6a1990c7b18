// The threads that share large copies. Safe to use from many threads and in a forked child.
#pragma once

#include <cstddef>

#include "base/function_ref.hpp"

namespace pitchwise::cpu {

inline constexpr std::size_t max_threads = 1024;

/// As pitchwise::thread_count() and pitchwise::set_thread_count().
std::size_t thread_count();
void set_thread_count(std::size_t count);

/// Calls task(0) to task(tasks - 1) on up to `threads` threads, the caller among them, and returns
/// when all have returned. A task must not throw. The workers serve one caller at a time; any
/// other runs its tasks by itself.
void run_tasks(std::size_t tasks, std::size_t threads, base::FunctionRef<std::size_t> task);

}  // namespace pitchwise::cpu
