#include "platform/observers.hpp"

#include <pthread.h>

#include <sstream>

#include "base/journal_folder.hpp"
#include "observers/trace/tracer.hpp"
#include "platform/check_settings.hpp"
#include "runtime/lock.hpp"

namespace pitchwise::platform {
namespace {

// Under the runtime's lock.
struct Attached {
  /// Where the command gathers journals; empty if it has not asked for that observer.
  std::string check_folder;
  std::string trace_folder;
  base::CheckScope scope;

  check::Checker* checker = nullptr;
  trace::Tracer* tracer = nullptr;
  std::vector<const soft::SchedulePolicy*> claims;
  /// Another thread may still be inside one that has been detached.
  std::vector<std::unique_ptr<runtime::Observer>> all;

  template <class Observer, class... Arguments>
  Observer* attach(const Arguments&... arguments) {
    auto observer = std::make_unique<Observer>(arguments...);
    runtime::attach(*observer);
    return static_cast<Observer*>(all.emplace_back(std::move(observer)).get());
  }

  // The tracer comes second, so that it times commands without the checker's work around them.
  void attach_missing() {
    if (checker == nullptr && !claims.empty())
      checker = attach<check::Checker>(check_folder, scope);
    if (tracer == nullptr && !trace_folder.empty()) {
      tracer = attach<trace::Tracer>(trace_folder);
    }
  }

  void set_policy() const {
    soft::set_policy(claims.empty() ? soft::SchedulePolicy{} : *claims.back());
  }
};

Attached* the_attached = nullptr;  // never destroyed: static destructors may use a device

// The parent's observers may be locked for ever, and write to the parent's journals.
void start_afresh_in_child() {
  const runtime::Lock lock;
  Attached& state = *the_attached;
  if (state.checker != nullptr) runtime::detach(*std::exchange(state.checker, nullptr));
  if (state.tracer != nullptr) runtime::detach(*std::exchange(state.tracer, nullptr));
  state.attach_missing();
}

Attached& attached() {
  if (the_attached == nullptr) {
    the_attached = new Attached;
    pthread_atfork(nullptr, nullptr, start_afresh_in_child);
  }
  return *the_attached;
}

// "SCHEDULE SEED MILLISECONDS", as the command has checked them.
soft::SchedulePolicy parse_policy(const std::string& text) {
  using Schedule = soft::SchedulePolicy::Schedule;
  std::string schedule;
  std::uint64_t seed = 0;
  std::int64_t milliseconds = 0;
  std::istringstream words(text);
  words.imbue(std::locale::classic());
  words >> schedule >> seed >> milliseconds;
  const Schedule held = schedule == "late" ? Schedule::late : Schedule::random;
  return {schedule == "late" || schedule == "random" ? held : Schedule::cautious, seed,
          std::chrono::milliseconds(milliseconds)};
}

base::CheckScope scope_from(const CheckSettings& settings) {
  base::CheckScope scope;
  scope.host_accesses = settings[base::host_accesses_variable] == "on";
  scope.kernel_races = settings[base::kernel_races_variable] != "off";
  scope.every_racing_pair = settings[base::kernel_races_variable] == "all";
  std::istringstream lines(settings[base::kernel_patterns_variable]);
  for (std::string line; std::getline(lines, line);) scope.kernel_patterns.push_back(line);
  return scope;
}

// It runs after the program's static destructors, which may free memory.
[[gnu::destructor]] void finish_journals() {
  if (the_attached == nullptr) return;
  const Attached& state = *the_attached;
  if (!state.check_folder.empty()) state.checker->finish();
  if (state.tracer != nullptr) state.tracer->flush();
  // As after a change of user. Only this process's own status can then say so.
  if (!state.check_folder.empty() && state.checker->has_unheard_error()) {
    std::fflush(nullptr);
    std::_Exit(base::status_for_findings);
  }
}

[[gnu::constructor]] void observe_for_command() {
  const CheckSettings settings;
  const std::string check_folder = settings[check_journals_variable];
  const std::string trace_folder = settings["PITCHWISE_TRACE_JOURNALS"];
  if (check_folder.empty() && trace_folder.empty()) return;
  const runtime::Lock lock;
  Attached& state = attached();
  state.check_folder = check_folder;
  state.trace_folder = trace_folder;

  if (!check_folder.empty()) {
    static const soft::SchedulePolicy commands = parse_policy(settings["PITCHWISE_CHECK_SCHEDULE"]);
    state.scope = scope_from(settings);
    state.claims.push_back(&commands);
    state.set_policy();
  }
  state.attach_missing();
}

}  // namespace

void settle() { soft::settle(); }

CheckerClaim::CheckerClaim(const soft::SchedulePolicy& policy) : policy_(policy) {
  Attached& state = attached();
  state.claims.push_back(&policy_);
  state.set_policy();
  state.attach_missing();
  first_checker_ = state.checker;
  for (const check::Finding& finding : state.checker->findings()) {
    earlier_counts_.push_back(finding.count);
  }
}

CheckerClaim::~CheckerClaim() {
  Attached& state = attached();
  std::erase(state.claims, &policy_);
  state.set_policy();
  if (!state.claims.empty()) return;
  runtime::detach(*std::exchange(state.checker, nullptr));
}

std::vector<check::Finding> CheckerClaim::findings() const {
  check::Checker& checker = *attached().checker;
  std::vector<check::Finding> all = checker.findings();
  if (&checker != first_checker_) return all;  // after a fork
  for (std::size_t index = 0; index < earlier_counts_.size(); ++index) {
    all[index].count -= earlier_counts_[index];
  }
  std::erase_if(all, [](const check::Finding& finding) { return finding.count == 0; });
  return all;
}

}  // namespace pitchwise::platform
