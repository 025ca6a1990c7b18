// Running folded regions in host memory. Regions must be valid: all checks come before this layer.
#pragma once

#include <atomic>
#include <span>
#include <string>

#include "cpu/kernels.hpp"
#include "cpu/tuning.hpp"
#include "plan/batch_plan.hpp"

namespace pitchwise::cpu {

struct Config {
  Kernels kernels;
  Tuning tuning;
};

extern std::atomic<const Config*> current_config;
const Config& use_machines_config();

/// The one for this machine, made at first use.
inline const Config& config() {
  const Config* current = current_config.load(std::memory_order_acquire);
  return current != nullptr ? *current : use_machines_config();
}

/// Replaces it (null: the machine's again), so that tests reach every instruction set and
/// every threshold with small inputs. It must outlive its use.
void override_config(const Config* replacement);

/// Ends that overlap give the result of copying through a temporary. Throws Error, having written
/// nothing, if there is no memory for one.
void copy(const plan::RegionRef& region);
void copy(const plan::BatchPlan& batch, plan::Shift shift = {});

/// The threads of copies, for planning a batch too.
plan::Helpers helpers();

/// Repeats `element` over the region's destination. Its source must equal its destination.
void fill(plan::RegionRef region, std::span<const std::byte> element);

/// What copy() would do, for people.
std::string explain(plan::RegionRef region);
std::string explain(const plan::BatchPlan& planned);

}  // namespace pitchwise::cpu
