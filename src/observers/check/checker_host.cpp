// The checker's hooks for the host's own accesses to memory.
#include "observers/check/checker.hpp"
#include "observers/sites/sites.hpp"
#include "runtime/lock.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::check {

void Checker::left(const runtime::ApiCall& call) {
  if (!scope_.host_accesses || call.outer != nullptr || runtime::holds_lock()) return;
  Lock lock(mutex_);
  if (!host_accesses_.watches_memory()) return;
  const runtime::Backend& backend = host_accesses_.backend();
  lock.unlock();
  const bool has_run = runtime::is_in_host_function() || backend.run_ahead();
  lock.lock();
  host_accesses_.note_gaps(!has_run);
  GuardedPages::catch_faults();
}

void Checker::host_accessed(Address address, bool is_write) {
  // What a call reads or writes is checked as that call's own.
  if (runtime::current_call() != nullptr) return;
  Lock lock(mutex_);
  const std::shared_ptr<AllocationShadow> shadow = shadow_memory_.at(address, now_ + 1);
  if (!shadow || !shadow->pages) return;
  const std::optional<ReportedAccess> use = host_accesses_.find_race(address, is_write);
  if (!use) return;
  const std::shared_ptr<const QueueOrder> queue = use->queue.shared_from_this();
  if (is_write) checksums_.forget(use->box);
  // Python's lock comes before ours.
  lock.unlock();
  const CallSite site = observers::capture_site({"", runtime::Api::native});
  lock.lock();
  reports_.host_access(*shadow, *use, site, address, is_write);
  // A loop need not be stopped at each of its elements.
  if (!racing_host_sites_.insert(site).second && shadow->pages) shadow->pages->waive(address);
}

}  // namespace pitchwise::check
