#include "cpu/last_thread.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <thread>

#include "cpu/threads.hpp"

namespace pitchwise::cpu {
namespace {

std::atomic<std::ptrdiff_t> own_threads;

// Linux goes on listing the main thread until the process ends.
bool program_has_threads() {
  const std::ptrdiff_t own = own_threads;
  std::error_code error;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", error), {}) !=
         own + 1;
}

void on_thread_exit(void* /*value*/) try {
  if (gettid() != getpid()) return;
  start_thread("pitchwise-end", [] {
    do {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    } while (program_has_threads());
    std::exit(0);
  });
  // NOLINTNEXTLINE(bugprone-empty-catch): nothing else can end the process
} catch (const std::system_error&) {
}

// A key's destructor runs at pthread_exit(), and not when main() returns.
[[gnu::constructor]] void watch_loading_thread() {
  pthread_key_t key{};
  if (pthread_key_create(&key, on_thread_exit) == 0) pthread_setspecific(key, &own_threads);
  pthread_atfork(nullptr, nullptr, [] { own_threads = 0; });
}

}  // namespace

void count_own_thread() { ++own_threads; }

}  // namespace pitchwise::cpu
