// What the checker makes of calls. checker_runs.cpp has what it makes of commands as they run.
#include "observers/check/checker.hpp"

#include <fmt/format.h>

#include "observers/check/accesses.hpp"
#include "observers/check/batches.hpp"
#include "observers/sites/sites.hpp"
#include "observers/sites/symbols.hpp"
#include "runtime/memory.hpp"
#include "runtime/module.hpp"

namespace pitchwise::check {
namespace {

using runtime::ApiCall;
using runtime::Status;
using Step = Operation::Kind;

bool by_vendor_rules() {
  const ApiCall* call = runtime::current_call();
  return call != nullptr && call->api == runtime::Api::vendor;
}

// These pass on what was reported when it happened.
bool is_aftermath(const Error& error) {
  constexpr std::array statuses{Status::illegal_address,     Status::timeout,
                                Status::failed_assertion,    Status::stack_overflow,
                                Status::illegal_instruction, Status::invalid_call,
                                Status::launch_failed};
  return std::ranges::find(statuses, runtime::status_of(error)) != statuses.end();
}

// The program may be right, and a GPU would have done it.
bool is_beyond_us(const Error& error) {
  constexpr std::array statuses{Status::not_supported, Status::invalid_ptx, Status::newer_ptx,
                                Status::machine_code, Status::no_compiler};
  return std::ranges::find(statuses, runtime::status_of(error)) != statuses.end();
}

}  // namespace

Checker::Checker(const std::string& folder) : ledger_(folder) {
  for (const runtime::Backend* backend : runtime::backends()) {
    if (!backend->is_observable()) continue;
    for (const auto& [end, allocation] : backend->allocations.all()) {
      const auto tract = std::make_shared<Tract>(*allocation, Moment{});
      tract->note_all_written();
      atlas_.add(*allocation, tract);
    }
  }
}

std::vector<Finding> Checker::findings() {
  const Guard guard(mutex_);
  return ledger_.findings();
}

void Checker::finish() {
  const Guard guard(mutex_);
  const std::uint64_t unchecked = judge_.finish();
  std::map<CallSite, std::vector<std::shared_ptr<Tract>>> leaks;
  for (const auto& tract : atlas_.live()) {
    if (tract->made.site == 0 || !tract->is_for_program_to_free) continue;
    leaks[tract->made.site].push_back(tract);
  }
  // Several calls may stand on one line, and their findings fold.
  std::map<std::string, std::vector<std::shared_ptr<Tract>>> by_source;
  for (const auto& [site, tracts] : leaks) {
    std::string source = observers::call_at(site);

    for (const observers::Frame& frame : observers::stack_at(site)) source += show(frame);
    std::ranges::copy(tracts, std::back_inserter(by_source[source]));
  }
  for (const auto& [source, tracts] : by_source) reports_.leak(tracts);
  ledger_.end(operations_, unchecked);
}

void Checker::let_go_of_memory() {
  const Guard guard(mutex_);
  atlas_.end_quarantine();
}

void Checker::entered(ApiCall& call) {
  if (call.site == 0) call.site = observers::capture_site(call);
  if (begun_.load(std::memory_order_relaxed)) return;
  const Guard guard(mutex_);
  ledger_.begin();
  begun_ = true;
}

void Checker::refused(const ApiCall& call, const Error& error) {
  const bool was_done_already = runtime::status_of(error) == Status::peer_already_enabled;
  if (call.is_query || is_aftermath(error) || was_done_already) return;
  const Guard guard(mutex_);
  if (is_beyond_us(error)) {
    trusts_coverage_ = false;
    return ledger_.note_unsupported(fmt::format("{}: {}", call.name, error.what()));
  }
  const Time time = judge_.tick();
  const Address address = base::address_in(error);
  const std::shared_ptr<Tract> tract = address != 0 ? atlas_.at(address, time) : nullptr;
  // What a refused copy should have written is missing for that reason.
  if (tract && error.code() == ErrorCode::out_of_bounds) tract->note_all_written();
  reports_.refusal(call.site, error, tract.get(), time);
}

void Checker::misused(const ApiCall& call, const std::string& reason) {
  if (call.api != runtime::Api::vendor) return;
  const Guard guard(mutex_);
  reports_.misuse(call.site, reason, judge_.tick());
}

void Checker::batch_overlaps(const plan::RegionList& entries) {
  const Guard guard(mutex_);
  check_entries(entries, runtime::current_site(), judge_.tick(), atlas_, actors_, reports_);
}

Track* Checker::find_track(const runtime::Queue& queue) const {
  return queue.shadow.owner == this ? queue.shadow.state.get() : nullptr;
}

Track& Checker::track_for(runtime::Queue& queue, SequenceNumber earlier) {
  if (Track* track = find_track(queue)) return *track;
  const auto track = std::make_shared<Track>(name_of(queue.tag), queue.tag.made, earlier);
  track->started = earlier;
  queue.shadow = {this, track};
  return *track;
}

Place Checker::place_of(const runtime::SyncPoint& point) const {
  Track* track = point.queue ? find_track(*point.queue) : nullptr;
  return track != nullptr ? track->place(point.seqno) : Place{};
}

void Checker::allocated(const runtime::Allocation& allocation, const runtime::SyncPoint& from) {
  const Guard guard(mutex_);
  if (from.queue) track_for(*from.queue, from.seqno);
  const auto tract = std::make_shared<Tract>(
      allocation, Moment{runtime::current_site(), judge_.tick(), place_of(from)});
  // The native API lets the host write a software device's memory.
  if (allocation.api == runtime::Api::native && !allocation.pool) tract->poison();
  tract->is_for_program_to_free = !allocation.of_module &&
                                  allocation.kind != runtime::Kind::registered &&
                                  !runtime::InternalUse::is_active();
  atlas_.add(allocation, tract);
}

void Checker::freed(const runtime::Allocation& allocation,
                    const std::optional<runtime::SyncPoint>& from) {
  const Guard guard(mutex_);
  const std::shared_ptr<Tract> tract = atlas_.of(allocation);
  if (!tract || tract->released) return;
  const auto free = std::make_shared<Operation>(Operation{.kind = Step::free,
                                                          .time = judge_.tick(),
                                                          .caller = {runtime::current_site()},
                                                          .tracts = {tract}});
  from ? judge_.submit(track_for(*from->queue, from->seqno), free) : judge_.submit_for_host(free);
}

void Checker::released(const runtime::Allocation& allocation) {
  const Guard guard(mutex_);
  const std::shared_ptr<Tract> tract = atlas_.of(allocation);
  if (!tract) return;
  guards_.released(*tract);
  words_.released(*tract);
  const Time time = judge_.tick();
  atlas_.release(allocation, {runtime::current_site(), time},
                 launches_.empty() ? time : *launches_.begin());
}

void Checker::describe_word(const runtime::Word& word, Act act, Operation& operation) {
  const std::shared_ptr<Tract> known = word.allocation ? atlas_.of(*word.allocation) : nullptr;
  operation.tracts = {known ? known : atlas_.pageable()};
  operation.wait.word = {word.address, word.size, nullptr};
  // A wait races with nothing: waiting for a change is what it is for.
  (act == Act::poll ? operation.flags : operation.accesses)
      .push_back({operation.tracts.front().get(),
                  {word.address, word.size},
                  actors_.id_of({operation.caller, act})});
}

void Checker::describe(const runtime::Command& command, bool with_sources, Operation& operation) {
  if (const auto* after = std::get_if<runtime::Dependency>(&command)) {
    operation.place = place_of(after->point);
    if (operation.place.lane) operation.kind = Step::after;
  } else if (const auto* wait = std::get_if<runtime::WaitValue>(&command)) {
    operation.kind = Step::wait;
    operation.wait = *wait;
    describe_word(wait->word, Act::poll, operation);
  } else if (const auto* write = std::get_if<runtime::WriteValue>(&command)) {
    operation.kind = Step::write;
    operation.combines = write->by != runtime::WriteValue::By::assigning;
    operation.wait.value = write->word.size == 4 ? write->value & UINT32_MAX : write->value;
    describe_word(write->word, operation.combines ? Act::reduce : Act::assign, operation);
  } else if (const auto* launch = std::get_if<runtime::Launch>(&command)) {
    operation.kind = Step::launch;
    operation.kernel = observers::demangled(launch->module->kernel(launch->kernel).name.c_str());
    operation.is_internal = launch->module->is_internal();
    launches_.insert(operation.time);
  } else {
    list_accesses(command, with_sources, operation, atlas_, actors_);
  }
}

// Sources that are read out of stream order count as read by the host, now.
void Checker::read_sources(const runtime::EarlyReads& sources, Caller caller) {
  if (sources.during_call.empty() && sources.any_time.empty()) return;
  const auto reads =
      std::make_shared<Operation>(Operation{.time = judge_.tick(), .caller = caller});
  for (const Act act : {Act::early_read, Act::loose_read}) {
    list_sources(act == Act::early_read ? sources.during_call : sources.any_time,
                 actors_.id_of({caller, act}), *reads, atlas_);
  }
  judge_.submit_for_host(reads);
}

void Checker::submitted(runtime::Queue& queue, SequenceNumber seqno,
                        const runtime::Command& command, const runtime::Submission& submission) {
  const CallSite site = runtime::current_site();
  const Caller caller{site, submission.node == site ? 0 : submission.node};
  const Guard guard(mutex_);
  Track& track = track_for(queue, seqno - 1);
  if (submission.early_reads != nullptr) read_sources(*submission.early_reads, caller);
  const auto operation = std::make_shared<Operation>();
  operation->seqno = seqno;
  operation->time = judge_.tick();
  operation->caller = caller;
  operation->by_vendor_rules = by_vendor_rules();
  describe(command, !submission.as_if_staged, *operation);
  if (std::holds_alternative<runtime::HostCall>(command)) track.last_call = seqno;
  if (operation->kind == Step::plain && !operation->accesses.empty()) {
    if (std::holds_alternative<runtime::Copy>(command) && by_vendor_rules()) {
      check_ends(track, *operation, actors_, reports_);
    }
    if (!submission.blocks) guards_.submitted(track, *operation);
  }
  if (operation->kind > Step::after || !operation->accesses.empty()) ++operations_;
  track.unrun.push_back(operation);
  judge_.submit(track, operation);
}

void Checker::finished(std::span<const runtime::SyncPoint> points) {
  const Guard guard(mutex_);
  for (const runtime::SyncPoint& point : points) {
    if (const Place place = place_of(point); place.lane) judge_.teach(place);
  }
}

bool Checker::has_settled(const runtime::SyncPoint& point) {
  const Guard guard(mutex_);
  const Track* track = find_track(*point.queue);
  return track == nullptr || point.seqno <= track->known();
}

}  // namespace pitchwise::check
