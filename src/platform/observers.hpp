// Attaching the checker and the tracer, for the public Checker. What `pitchwise check` or `--trace`
// asks for is attached as the library is loaded, and stays until the process ends.
#pragma once

#include "backends/soft/schedule_policy.hpp"
#include "observers/check/checker.hpp"

namespace pitchwise::platform {

using soft::SchedulePolicy;

/// As soft::settle().
void settle();

/// Keeps the process's one checker attached, and the devices on a schedule. The latest claim's
/// schedule holds. Made and dropped under the runtime's lock.
class CheckerClaim {
 public:
  explicit CheckerClaim(const soft::SchedulePolicy& policy);
  ~CheckerClaim();
  CheckerClaim(const CheckerClaim&) = delete;
  CheckerClaim& operator=(const CheckerClaim&) = delete;

  /// Those since the claim was made.
  [[nodiscard]] std::vector<check::Finding> findings() const;

 private:
  soft::SchedulePolicy policy_;
  const check::Checker* first_checker_;
  std::vector<std::size_t> earlier_counts_;
};

}  // namespace pitchwise::platform
