// The checker's hooks for API calls. Those for running commands are in checker_runs.cpp, and
// those for the host's accesses in checker_host.cpp.
#include "observers/check/checker.hpp"

#include <fmt/format.h>

#include "observers/check/accesses.hpp"
#include "observers/check/copy_overlap.hpp"
#include "observers/sites/sites.hpp"
#include "observers/sites/symbols.hpp"
#include "runtime/memory.hpp"
#include "runtime/module.hpp"

namespace pitchwise::check {
namespace {

using runtime::ApiCall;
using runtime::Status;

bool by_vendor_rules() {
  const ApiCall* call = runtime::current_call();
  return call != nullptr && call->api == runtime::Api::vendor;
}

// These statuses only pass on a fault or a stall that was reported when it happened.
bool repeats_earlier_failure(const Error& error) {
  constexpr std::array statuses{Status::illegal_address,     Status::timeout,
                                Status::failed_assertion,    Status::stack_overflow,
                                Status::illegal_instruction, Status::invalid_call,
                                Status::launch_failed};
  return std::ranges::find(statuses, runtime::status_of(error)) != statuses.end();
}

// Limits of Pitchwise, not errors of the program: a GPU might have accepted the call.
bool is_unsupported(const Error& error) {
  constexpr std::array statuses{Status::not_supported, Status::invalid_ptx, Status::newer_ptx,
                                Status::machine_code, Status::no_compiler};
  return std::ranges::find(statuses, runtime::status_of(error)) != statuses.end();
}

std::shared_ptr<Operation> free_of(const std::shared_ptr<AllocationShadow>& shadow, Time time) {
  return std::make_shared<Operation>(Operation{.kind = OpKind::free,
                                               .time = time,
                                               .caller = {runtime::current_site()},
                                               .shadows = {shadow}});
}

}  // namespace

Checker::Checker(const std::string& folder, base::CheckScope scope)
    : scope_(std::move(scope)), log_(folder) {
  for (const runtime::Backend* backend : runtime::backends()) {
    if (!backend->is_observable()) continue;
    for (const auto& [end, allocation] : backend->allocations.all()) {
      if (allocation->mappings) {
        log_.note_gap("virtual memory that was mapped before the check began was not checked");
      }
      const auto shadow = std::make_shared<AllocationShadow>(*allocation, LifetimeEvent{});
      shadow->note_all_written();
      shadow_memory_.add(*allocation, shadow);
    }
  }
}

std::vector<Finding> Checker::findings() {
  const Lock lock(mutex_);
  return log_.findings();
}

void Checker::finish() {
  const Lock lock(mutex_);
  if (scope_.host_accesses) host_accesses_.note_gaps(false);
  const std::uint64_t unchecked = detector_.finish();
  std::map<CallSite, std::vector<std::shared_ptr<AllocationShadow>>> leaks;
  for (const auto& shadow : shadow_memory_.live()) {
    if (shadow->made.site == 0 || !shadow->is_for_program_to_free) continue;
    leaks[shadow->made.site].push_back(shadow);
  }
  // Several call sites may share a source line. They fold into one finding, so sum them together.
  std::map<std::string, std::vector<std::shared_ptr<AllocationShadow>>> by_source;
  for (const auto& [site, shadows] : leaks) {
    std::string source = observers::call_at(site);

    for (const observers::Frame& frame : observers::stack_at(site)) source += show(frame);
    std::ranges::copy(shadows, std::back_inserter(by_source[source]));
  }
  for (const auto& [source, shadows] : by_source) reports_.leak(shadows);
  log_.end(operations_, unchecked);
}

void Checker::entered(ApiCall& call) {
  if (call.site == 0) call.site = observers::capture_site(call);
  if (begun_.load(std::memory_order_relaxed)) return;
  const Lock lock(mutex_);
  log_.begin();
  begun_ = true;
}

void Checker::refused(const ApiCall& call, const Error& error) {
  const bool was_done_already = runtime::status_of(error) == Status::peer_already_enabled;
  if (call.is_query || repeats_earlier_failure(error) || was_done_already) return;
  const Lock lock(mutex_);
  if (is_unsupported(error)) {
    knows_all_writes_ = false;
    return log_.note_unsupported(fmt::format("{}: {}", call.name, error.what()));
  }
  const Time time = detector_.tick();
  const Address address = base::address_in(error);
  const std::shared_ptr<AllocationShadow> shadow =
      address != 0 ? shadow_memory_.at(address, time) : nullptr;
  // Count the allocation as written, or the refused copy would also cause `uninitialized` findings.
  if (shadow && error.code() == ErrorCode::out_of_bounds) shadow->note_all_written();
  reports_.refusal(call.site, error, shadow.get(), time);
}

void Checker::misused(const ApiCall& call, const std::string& reason) {
  if (call.api != runtime::Api::vendor) return;
  const Lock lock(mutex_);
  reports_.misuse(call.site, reason, detector_.tick());
}

void Checker::batch_overlaps(const plan::RegionList& entries) {
  const Lock lock(mutex_);
  check_batch_overlap(entries, runtime::current_site(), detector_.tick(), shadow_memory_,
                      accessors_, reports_);
}

Checker::Lock Checker::lock_soon() {
  constexpr int most_tries = 200;
  for (int tries = 0; tries < most_tries; ++tries) {
    if (mutex_.try_lock()) return {mutex_, std::adopt_lock};
  }
  return Lock(mutex_);
}

QueueState* Checker::find_state(const runtime::Queue& queue) const {
  return queue.shadow.owner == this ? queue.shadow.state.get() : nullptr;
}

QueueState& Checker::state_for(runtime::Queue& queue, SequenceNumber earlier) {
  if (QueueState* state = find_state(queue)) return *state;
  const auto state = std::make_shared<QueueState>(name_of(queue.tag), queue.tag.made, earlier);
  state->started = earlier;
  queue.shadow = {this, state};
  return *state;
}

Epoch Checker::epoch_of(const runtime::SyncPoint& point) const {
  QueueState* state = point.queue ? find_state(*point.queue) : nullptr;
  return state != nullptr ? state->epoch(point.seqno) : Epoch{};
}

void Checker::allocated(const runtime::Allocation& allocation, const runtime::SyncPoint& from) {
  if (allocation.mappings) return;
  const Lock lock(mutex_);
  if (from.queue) state_for(*from.queue, from.seqno);
  const auto shadow = std::make_shared<AllocationShadow>(
      allocation, LifetimeEvent{runtime::current_site(), detector_.tick(), epoch_of(from)});
  // The native API lets the host write a software device's memory. Poison shows such writes.
  if (allocation.api == runtime::Api::native && !allocation.pool && !allocation.heap)
    shadow->poison();
  if (allocation.physical) shadow->physical = shadow_memory_.of(*allocation.physical);
  shadow->is_for_program_to_free =
      !allocation.of_module && !allocation.heap && !allocation.physical &&
      allocation.kind != runtime::Kind::registered && !runtime::InternalUse::is_active();
  if (scope_.host_accesses) host_accesses_.allocated(allocation, *shadow, *this);
  shadow_memory_.add(allocation, shadow);
}

void Checker::shared(const runtime::Allocation& allocation) {
  const Lock lock(mutex_);
  log_.note_gap(
      "memory or an event was shared between processes, and races between processes are not "
      "sought");
  if (const std::shared_ptr<AllocationShadow> shadow = shadow_memory_.of(allocation)) {
    shadow->is_shared = true;
    shadow->note_all_written();
  }
}

// Uses that only the call's own wait protects are found as if the free came first.
void Checker::freeing(const runtime::Allocation& allocation) {
  const Lock lock(mutex_);
  const std::shared_ptr<AllocationShadow> shadow = shadow_memory_.of(allocation);
  if (!shadow || shadow->released) return;
  shadow->free_began = detector_.tick();
  detector_.submit_for_host(free_of(shadow, shadow->free_began));
}

void Checker::freed(const runtime::Allocation& allocation,
                    const std::optional<runtime::SyncPoint>& from) {
  const Lock lock(mutex_);
  const std::shared_ptr<AllocationShadow> shadow = shadow_memory_.of(allocation);
  if (!shadow || shadow->released) return;
  const std::shared_ptr<Operation> free = free_of(shadow, detector_.tick());
  from ? detector_.submit(state_for(*from->queue, from->seqno), free)
       : detector_.submit_for_host(free);
}

void Checker::released(const runtime::Allocation& allocation) {
  const Lock lock(mutex_);
  const std::shared_ptr<AllocationShadow> shadow = shadow_memory_.of(allocation);
  if (!shadow) return;
  host_accesses_.released(*shadow);
  checksums_.released(*shadow);
  memory_ops_.released(*shadow);
  const Time time = detector_.tick();
  shadow_memory_.release(allocation, {runtime::current_site(), time},
                         launches_.empty() ? time : *launches_.begin());
}

void Checker::describe_word(const runtime::Word& word, AccessType type, Operation& operation) {
  std::shared_ptr<AllocationShadow> known =
      word.allocation ? shadow_memory_.of(*word.allocation) : nullptr;
  if (!known && word.allocation && word.allocation->mappings)
    known = shadow_memory_.at(word.address, operation.time);
  if (!known) known = shadow_memory_.pageable();
  const AccessorId accessor = accessors_.id_of(operation.caller, type);
  Box box{word.address, word.size};
  if (known->physical) {
    operation.mapped_accesses.push_back({known.get(), box, accessor});
    box.start += known->shift();
    operation.shadows.push_back(known->physical);
  }
  operation.shadows.push_back(std::move(known));
  operation.wait.word = {word.address, word.size, nullptr};
  // A wait is meant to run alongside the write that ends it, so its read is a flag and cannot race.
  (type == AccessType::poll ? operation.flags : operation.accesses)
      .push_back({operation.shadows.front().get(), box, accessor});
}

void Checker::describe(const runtime::Command& command, bool with_sources, Operation& operation) {
  if (const auto* after = std::get_if<runtime::Dependency>(&command)) {
    operation.epoch = epoch_of(after->point);
    if (operation.epoch.queue) operation.kind = OpKind::dependency;
  } else if (const auto* wait = std::get_if<runtime::WaitValue>(&command)) {
    operation.kind = OpKind::value_wait;
    operation.wait = *wait;
    describe_word(wait->word, AccessType::poll, operation);
    if (const auto& pages = operation.shadows.front()->pages) {
      operation.open_word =
          std::make_shared<PageClaim>(pages, operation.flags.front().box.bounds(), Guard::open);
    }
  } else if (const auto* write = std::get_if<runtime::WriteValue>(&command)) {
    operation.kind = OpKind::value_write;
    operation.combines = write->by != runtime::WriteValue::By::assigning;
    operation.wait.value = write->word.size == 4 ? write->value & UINT32_MAX : write->value;
    describe_word(write->word, operation.combines ? AccessType::reduce : AccessType::assign,
                  operation);
  } else if (const auto* launch = std::get_if<runtime::Launch>(&command)) {
    operation.kind = OpKind::launch;
    operation.kernel = observers::demangled(launch->module->kernel(launch->kernel).name.c_str());
    operation.is_internal = launch->module->is_internal();
    launches_.insert(operation.time);
  } else {
    list_accesses(command, with_sources, operation, shadow_memory_, accessors_);
  }
}

// Sources that are read out of stream order count as read by the host, now.
void Checker::read_sources(const runtime::EarlyReads& sources, Caller caller) {
  if (sources.during_call.empty() && sources.any_time.empty()) return;
  const auto reads =
      std::make_shared<Operation>(Operation{.time = detector_.tick(), .caller = caller});
  for (const AccessType type : {AccessType::early_read, AccessType::any_time_read}) {
    list_sources(type == AccessType::early_read ? sources.during_call : sources.any_time,
                 accessors_.id_of({caller, type}), *reads, shadow_memory_);
  }
  detector_.submit_for_host(reads);
}

void Checker::submitted(runtime::Queue& queue, SequenceNumber seqno,
                        const runtime::Command& command, const runtime::Submission& submission) {
  const CallSite site = runtime::current_site();
  const Caller caller{site, submission.node == site ? 0 : submission.node};
  const Lock lock = lock_soon();
  QueueState& state = state_for(queue, seqno - 1);
  if (submission.early_reads != nullptr) read_sources(*submission.early_reads, caller);
  std::shared_ptr<Operation> operation = operation_pool_.take();
  operation->seqno = seqno;
  operation->time = detector_.tick();
  operation->caller = caller;
  operation->by_vendor_rules = by_vendor_rules();
  operation->blocks = submission.blocks;
  describe(command, !submission.as_if_staged, *operation);
  if (std::holds_alternative<runtime::HostCall>(command)) state.last_host_function = seqno;
  if (operation->kind == OpKind::plain && !operation->accesses.empty()) {
    if (std::holds_alternative<runtime::Copy>(command) && by_vendor_rules()) {
      check_copy_overlap(state, *operation, accessors_, reports_);
    }
    if (!submission.blocks) checksums_.submitted(state, *operation);
  }
  if (operation->kind > OpKind::dependency || !operation->accesses.empty()) ++operations_;
  detector_.submit(state, operation);
  state.unstarted.push_back(std::move(operation));
  check_queue_depth(state);
  if (state.clock_count() > state.most_clocks) detector_.forget_clocks(state, queue.held_points());
}

void Checker::finished(std::span<const runtime::SyncPoint> points) {
  const Lock lock(mutex_);
  for (const runtime::SyncPoint& point : points) {
    if (const Epoch epoch = epoch_of(point); epoch.queue) detector_.add_host_edge(epoch);
  }
  update_guards();
}

bool Checker::has_settled(const runtime::SyncPoint& point) {
  const Lock lock(mutex_);
  const QueueState* state = find_state(*point.queue);
  return state == nullptr || point.seqno <= state->host_synced();
}

}  // namespace pitchwise::check
