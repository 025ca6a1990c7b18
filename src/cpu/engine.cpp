#include "cpu/engine.hpp"

#include <atomic>
#include <memory>

namespace pitchwise::cpu {
namespace {

// Not function-local statics, whose lock a fork could leave held. Never destroyed.
std::atomic<const Engine*> machines_engine;
std::atomic<const Engine*> current_engine;

[[gnu::noinline]] const Engine& use_machines_engine() {
  const Engine* existing = machines_engine;
  if (existing == nullptr) {
    auto fresh = std::make_unique<Engine>(Engine{best_kernels(), Tuning{detect_caches()}});
    if (machines_engine.compare_exchange_strong(existing, fresh.get())) existing = fresh.release();
  }
  current_engine = existing;
  return *existing;
}

}  // namespace

const Engine& engine() {
  const Engine* current = current_engine.load(std::memory_order_acquire);
  return current != nullptr ? *current : use_machines_engine();
}

void override_engine(const Engine* replacement) { current_engine = replacement; }

}  // namespace pitchwise::cpu
