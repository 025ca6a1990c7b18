#include "cpu/engine.hpp"

#include <memory>

#include "cpu/threads.hpp"

namespace pitchwise::cpu {

std::atomic<const Config*> current_config;

const Config& use_machines_config() {
  thread_count();  // a bad PITCHWISE_THREADS fails the first call, not the first large one
  // Published with no lock, which a fork could leave held. Never destroyed.
  static constinit std::atomic<const Config*> machines_engine;
  const Config* existing = machines_engine;
  if (existing == nullptr) {
    auto fresh = std::make_unique<Config>(Config{best_kernels(), Tuning{detect_caches()}});
    if (machines_engine.compare_exchange_strong(existing, fresh.get())) existing = fresh.release();
  }
  current_config = existing;
  return *existing;
}

plan::Helpers helpers() { return {copy_thread_count(), run_tasks}; }

void override_config(const Config* replacement) { current_config = replacement; }

}  // namespace pitchwise::cpu
