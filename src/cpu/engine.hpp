// Running folded regions in host memory. Regions must be valid: all checks come before this layer.
#pragma once

#include <atomic>
#include <span>
#include <string>

#include "cpu/kernels.hpp"
#include "cpu/tuning.hpp"
#include "plan/batch_plan.hpp"

namespace pitchwise::cpu {

struct Engine {
  Kernels kernels;
  Tuning tuning;
};

extern std::atomic<const Engine*> current_engine;
const Engine& use_machines_engine();

/// The engine for this machine, made at first use.
inline const Engine& engine() {
  const Engine* current = current_engine.load(std::memory_order_acquire);
  return current != nullptr ? *current : use_machines_engine();
}

/// Replaces the engine (null: the machine's again), so that tests reach every instruction set and
/// every threshold with small inputs. It must outlive its use.
void override_engine(const Engine* replacement);

/// Ends that overlap give the result of copying through a temporary. Throws Error, having written
/// nothing, if there is no memory for one.
void copy(const plan::RegionRef& region);
void copy(const plan::BatchPlan& batch, plan::Shift shift = {});

/// Repeats `element` over the region's destination. Its source must equal its destination.
void fill(plan::RegionRef region, std::span<const std::byte> element);

/// What copy() would do, for people.
std::string explain(plan::RegionRef region);
std::string explain(const plan::BatchPlan& planned);

}  // namespace pitchwise::cpu
