#include <pitchwise/check.hpp>

#include "api/handles.hpp"
#include "platform/observers.hpp"

namespace pitchwise {
namespace {

platform::SchedulePolicy policy_of(const CheckOptions& options) {
  using Inner = platform::SchedulePolicy::Schedule;
  constexpr std::array schedules{Inner::cautious, Inner::late, Inner::random};
  constexpr std::chrono::milliseconds longest = std::chrono::years(1);
  if (options.hang_timeout.count() < 0) {
    base::fail(ErrorCode::invalid_value, "options.hang_timeout ({} ms) is negative",
               options.hang_timeout.count());
  }
  return {
      schedules[api::checked<std::size_t>(options.schedule, Schedule::random, "options.schedule")],
      options.seed, std::min(options.hang_timeout, longest)};
}

}  // namespace

struct Checker::State : platform::CheckerClaim {
  using CheckerClaim::CheckerClaim;
};

Checker::Checker(const CheckOptions& options) {
  const runtime::Lock lock;
  state_ =
      base::for_operation("Checker", [&] { return std::make_unique<State>(policy_of(options)); });
}

Checker::~Checker() {
  const runtime::Lock lock;
  state_.reset();
}

std::vector<Finding> Checker::findings() const {
  const runtime::Lock lock;
  std::vector<Finding> all;
  for (const check::Finding& finding : state_->findings()) {
    all.push_back({name_of(finding.kind), finding.is_warning, finding.count, text_of(finding),
                   json_of(finding)});
  }
  return all;
}

}  // namespace pitchwise
