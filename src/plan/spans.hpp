// Planning a 1D batch straight from its three arrays, in a few nanoseconds for each entry.
#pragma once

#include "plan/batch_plan.hpp"

namespace pitchwise::plan {

struct SpanArrays {
  const unsigned long long* dsts;
  const unsigned long long* srcs;
  const std::size_t* sizes;
  std::size_t count;
};

/// As try_plan_batch(). It also gives nothing if an entry may be null or leave the address space,
/// and names no entry.
std::optional<BatchPlan> try_plan_spans(const SpanArrays& spans);

}  // namespace pitchwise::plan
