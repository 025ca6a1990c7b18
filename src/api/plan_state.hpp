#pragma once

#include <pitchwise/batch.hpp>

#include "runtime/batch.hpp"
#include "runtime/plan_operands.hpp"

namespace pitchwise {

struct Plan::State {
  /// Throws Error if the plan cannot run on these bases.
  [[nodiscard]] plan::Shift shift_to(Bases other) const;

  plan::BatchPlan batch;
  std::optional<plan::Shift> bases;
  /// For a stream to find the allocations.
  mutable runtime::PlanOperands operands = {};
  /// For runtime::BatchCopy::prepared.
  mutable std::shared_ptr<runtime::PreparedBatch> prepared = {};
};

}  // namespace pitchwise
