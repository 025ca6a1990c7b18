#include "observers/check/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/kernel_heap.hpp"
#include "observers/check/parties.hpp"
#include "observers/check/picture.hpp"
#include "observers/check/row_padding.hpp"
#include "observers/sites/sites.hpp"

namespace pitchwise::check {
namespace {

using fmt::format;
using observers::call_at;
using observers::stack_at;

void show_both(Finding& finding, const AllocationShadow& shadow, const Box& a, const Box& b) {
  finding.bytes = describe_shared(a, b, shadow.origin());
  finding.picture = draw(a, b, shadow.origin());
}

// The same advice has other names in each API.
// `call` is the vendors' name for it, without their prefix.
std::string in_api_of(const Party& party, std::string_view call, const char* native) {
  for (const char* prefix : {"cuda", "cu", "hip"}) {
    if (party.call.starts_with(prefix)) return format("{}{}", prefix, call);
  }
  return native;
}

std::string add_event(const Party& first, const QueueOrder& from, const Party& second,
                      const QueueOrder& to) {
  return format("record an event on {} after {} ({}), and have {} wait for it before {} ({})",
                from.name, title(first), in_api_of(second, "EventRecord", "Stream::mark"), to.name,
                title(second), in_api_of(second, "StreamWaitEvent", "Stream::after"));
}

std::string synchronise(const Party& party, const QueueOrder& queue) {
  return format("wait for {} ({})", queue.name,
                in_api_of(party, "StreamSynchronize", "Stream::wait"));
}

bool looks_blocking(const Party& party) {
  const auto has = [&](const char* part) { return party.call.find(part) != std::string::npos; };
  return (has("Memcpy") || has("Memset")) && !has("Async") && party.graph_launch.empty();
}

const char* verb(AccessType type) { return writes(type) ? "writes" : "reads"; }
bool is_out_of_order(AccessType type) {
  return type == AccessType::early_read || type == AccessType::any_time_read;
}

std::string condition_of(const runtime::WaitValue& wait) {
  constexpr std::array phrases{"reach", "be at least", "equal", "share a bit with",
                               "share a clear bit with"};
  const std::uint64_t all = wait.word.size == 4 ? UINT32_MAX : UINT64_MAX;
  return format("the {}-bit word at {:#x} to {} {}{}", 8 * wait.word.size, wait.word.address,
                phrases[static_cast<std::size_t>(wait.until)], wait.value & all,
                (wait.mask & all) == all ? "" : format(" under the mask {:#x}", wait.mask & all));
}

std::string text_of(const Blocker& blocker) {
  const Operation& operation = blocker.operation;
  const std::string& name = blocker.queue.name;
  switch (operation.kind) {
    case OpKind::value_wait:
      return format("{} waits for {}, and it holds {}", name, condition_of(operation.wait),
                    blocker.content);
    case OpKind::dependency:
      return format("{} waits for {}", name, operation.epoch.queue->name);
    case OpKind::launch:
      return format("{} is in kernel {}, which keeps polling memory{}", name, operation.kernel,
                    operation.whereabouts.empty() ? "" : format(": {}", operation.whereabouts));
    default:
      return format("{} is in a host function that has not returned", name);
  }
}

Kind kind_of(const base::Violation& violation, const AllocationShadow* shadow) {
  if (violation.kind == base::Violation::Kind::unwritten) return Kind::uninitialized;
  const bool is_in_freed_memory =
      violation.kind == base::Violation::Kind::forbidden && shadow != nullptr &&
      ((shadow->released && shadow->bounds.meets({violation.address, violation.address + 1})) ||
       (shadow->heap && shadow->heap->was_freed(violation.address)));
  return is_in_freed_memory ? Kind::use_after_free : Kind::out_of_bounds;
}

// Why some bytes are unwritten, and what to do about it.
std::pair<std::string, const char*> explain_unwritten(const AllocationShadow* shadow,
                                                      Address address, const char* usual_fix) {
  if (shadow == nullptr) return {"that nothing has written", usual_fix};
  if (const std::string padding = describe_padding(*shadow, address); !padding.empty()) {
    return {"of " + padding,
            "step from row to row by the pitch in bytes, which need not be a multiple of the "
            "element's size, and keep within the width"};
  }
  if (shadow->copy_that_left(address)) {
    return {"that a copy took from bytes that nothing had written",
            "write the copy's source first; if that is pitched, use a 2D copy with its pitch"};
  }
  return {"that nothing has written", usual_fix};
}

void add_copy_that_left(const AllocationShadow& shadow, Address address, Finding& finding) {
  if (const std::optional<Caller> copy = shadow.copy_that_left(address))
    finding.parties.push_back(party_of("copy", *copy));
}

// Where an access lies, and what to do about it.
std::pair<std::string, const char*> explain(const base::Violation& violation,
                                            const AllocationShadow* shadow) {
  const char* const check_index = "compare the index with the size before the access";
  const Address end = violation.address + violation.size;
  if (violation.kind == base::Violation::Kind::misaligned) {
    return {format("at {:#x}, which is misaligned", violation.address),
            "align the pointer, offset and pitch to the size of the access"};
  }

  if (violation.kind == base::Violation::Kind::unwritten) {
    return explain_unwritten(shadow, violation.address,
                             "fill the memory, or copy to it, before the launch");
  }
  if (kind_of(violation, shadow) == Kind::use_after_free) {
    return {"of memory that was freed", "free it after the launch"};
  }
  if (shadow != nullptr && shadow->heap)
    return {"that lie outside what malloc() has given", check_index};
  if (shadow == nullptr) {
    return {format("at {:#x}, which is in no allocation", violation.address),
            "pass it device, managed, pinned or registered memory, and check the index"};
  }
  return {end > shadow->bounds.high
              ? format("that end {} bytes past their allocation", end - shadow->bounds.high)
              : format("that start {} bytes before their allocation",
                       shadow->bounds.low - violation.address),
          check_index};
}

}  // namespace

Party Reports::party(const ReportedAccess& access) const {
  const Accessor& accessor = accessors_[access.accessor];
  Party party = party_of(writes(accessor.type) ? "write" : "read", accessor.caller,
                         is_out_of_order(accessor.type) ? nullptr : &access.queue);
  party.kernel = accessor.kernel;
  party.instruction = accessor.instruction;
  return party;
}

void Reports::race(const AllocationShadow& shadow, const ReportedAccess& one,
                   const ReportedAccess& other, Time time) {
  if (shadow.reuses_addresses()) return;
  const ReportedAccess& first = one.time < other.time ? one : other;
  const ReportedAccess& second = one.time < other.time ? other : one;
  log_.report(Kind::race, {first.accessor, second.accessor, 0}, time, [&] {
    const AccessType type = accessors_[second.accessor].type;
    const Party a = party(first);
    const Party b = party(second);
    Finding finding = about(shadow, {.kind = Kind::race, .message = {}, .parties = {a, b}});
    show_both(finding, shadow, first.box, second.box);
    if (is_out_of_order(type)) {
      finding.message =
          format("{} reads its source {}, and {} on {} may not have written it yet", title(b),
                 type == AccessType::early_read ? "during the call" : "at any time", title(a),
                 first.queue.name);
      finding.fix = format("{} before the call, or have pinned memory read in stream order",
                           synchronise(b, first.queue));
      return finding;
    }
    finding.message = format("{} on {} {} bytes that {} on {} {}, and nothing orders them",
                             title(b), second.queue.name, verb(type), title(a), first.queue.name,
                             verb(accessors_[first.accessor].type));
    if (looks_blocking(a)) {
      finding.message += format(": {} may return before its work is over", a.call);
    }
    const Caller& earlier = accessors_[first.accessor].caller;
    const Caller& later = accessors_[second.accessor].caller;
    finding.fix = earlier.node != 0 && later.node != 0 && earlier.site == later.site
                      ? "make one node depend on the other; in a capture, by an event"
                      : add_event(a, first.queue, b, second.queue);
    return finding;
  });
}

void Reports::host_write(const AllocationShadow& shadow, const ReportedAccess& access,
                         CallSite noticed_by) {
  log_.report(Kind::race, {access.accessor, 0, 1}, access.time, [&] {
    const Party use = party(access);
    const AccessType type = accessors_[access.accessor].type;
    Party host{.role = "write", .call = {}};
    const std::vector<observers::Frame> noticed = stack_at(noticed_by);
    if (!noticed.empty()) {
      host.instruction =
          format("noticed by {} at {}", call_at(noticed_by), show(own_frame(noticed)));
    }
    return about(shadow,
                 {.kind = Kind::race,
                  .message = format("the host has changed bytes that {} on {} {}, without "
                                    "waiting for it",
                                    title(use), access.queue.name, verb(type)),
                  .parties = {use, host},
                  .bytes = format("some of {}", describe_bytes(access.box, shadow.origin())),
                  .fix = format("{} before the host changes them, or use another buffer",
                                synchronise(use, access.queue))});
  });
}

void Reports::host_access(const AllocationShadow& shadow, const ReportedAccess& use, CallSite site,
                          Address address, bool is_write) {
  log_.report(Kind::race, {use.accessor, site, is_write ? 3U : 2U}, use.time, [&] {
    const Party user = party(use);
    const char* action = verb(is_write ? AccessType::write : AccessType::read);
    return about(
        shadow,
        {.kind = Kind::race,
         .message = format("the host {} bytes that {} on {} {}, without waiting for it", action,
                           title(user), use.queue.name, verb(accessors_[use.accessor].type)),
         .parties = {user, party_of(is_write ? "write" : "read", Caller{site})},
         .bytes = format("{}; the host's access starts at offset {}",
                         describe_bytes(use.box, shadow.origin()), address - shadow.bounds.low),
         .fix = format("{} before the host {} them", synchronise(user, use.queue), action)});
  });
}

void Reports::copy_overlap(const AllocationShadow& shadow, const ReportedAccess& read,
                           const Box& written) {
  log_.report(Kind::overlap, {read.accessor, 0, 0}, read.time, [&] {
    Party copy = party(read);
    copy.role = "copy";
    Finding finding =
        about(shadow, {.kind = Kind::overlap,
                       .message = format("the source and destination of {} overlap", copy.call),
                       .parties = {copy},
                       .fix = "copy through a temporary buffer"});
    show_both(finding, shadow, read.box, written);
    return finding;
  });
}

void Reports::dependent_entries(const AllocationShadow& shadow, const ReportedAccess& first,
                                const ReportedAccess& second, Time time) {
  const Accessor& accessor = accessors_[second.accessor];
  log_.report(Kind::overlap, {second.accessor, 0, 1}, time, [&] {
    Finding finding = about(
        shadow, {.kind = Kind::overlap,
                 .message = format("entry {} of {} {} bytes that entry {} {}, and the entries "
                                   "of a batch run in no order",
                                   second.time, call_at(accessor.caller.site), verb(accessor.type),
                                   first.time, verb(accessors_[first.accessor].type)),
                 .parties = {party_of("batch", accessor.caller)},
                 .fix = first.time == second.time ? "copy through a temporary buffer"
                                                  : "put the later entry in a second batch"});
    show_both(finding, shadow, first.box, second.box);
    return finding;
  });
}

void Reports::use_after_free(const AllocationShadow& shadow, const ReportedAccess& use,
                             const LifetimeEvent& free) {
  const bool free_waits = free.time == shadow.free_began;
  log_.report(
      Kind::use_after_free, {use.accessor, free.site, free_waits ? 5U : 0U}, free.time, [&] {
        const Party user = party(use);
        const Party freer = party_of("free", free);
        std::string what =
            free_waits ? format(
                             "is given to {} while that may still be queued; only a wait inside "
                             "the call protects it",
                             freer.call)
                       : format("{} may have freed by then", freer.call);
        std::string fix = free.epoch.queue
                              ? add_event(user, use.queue, freer, *free.epoch.queue)
                              : format("{} before {}", synchronise(user, use.queue), freer.call);
        if (accessors_[use.accessor].caller.node != 0 && free.time < use.time) fix = capture_again;
        if (free.site == shadow.made.site && !free.epoch.queue) {
          what = "no launch of its graph has allocated yet";
          fix = "launch the graph first";
        }
        return about(shadow,
                     {.kind = Kind::use_after_free,
                      .message = format("{} on {} {} memory that {}", title(user), use.queue.name,
                                        verb(accessors_[use.accessor].type), what),
                      .parties = {user, freer},
                      .bytes = describe_bytes(use.box, shadow.origin()),
                      .fix = fix,
                      .is_warning = free_waits});
      });
}

void Reports::use_before_allocation(const AllocationShadow& shadow, const ReportedAccess& use) {
  log_.report(Kind::use_after_free, {use.accessor, shadow.made.site, 1}, use.time, [&] {
    const Party user = party(use);
    const QueueOrder& queue = *shadow.made.epoch.queue;
    return about(
        shadow, {.kind = Kind::use_after_free,
                 .message = format("{} on {} {} memory before {} has reached its allocation, so "
                                   "it may still be another's",
                                   title(user), use.queue.name, verb(accessors_[use.accessor].type),
                                   queue.name),
                 .parties = {user},
                 .bytes = describe_bytes(use.box, shadow.origin()),
                 .fix = add_event(party_of("", shadow.made), queue, user, use.queue)});
  });
}

void Reports::unwritten_source(const AllocationShadow& shadow, const ReportedAccess& read) {
  log_.report(Kind::uninitialized, {read.accessor, 0, 0}, read.time, [&] {
    const Party copy = party(read);
    const auto [why, fix] = explain_unwritten(
        &shadow, read.box.start, "write them first, or check the source's address and offset");
    Finding finding{.kind = Kind::uninitialized,
                    .message = format("{} copies bytes to the host {}", copy.call, why),
                    .parties = {copy},
                    .bytes = describe_bytes(read.box, shadow.origin()),
                    .fix = fix};
    add_copy_that_left(shadow, read.box.start, finding);
    return about(shadow, std::move(finding));
  });
}

void Reports::flat_download(const AllocationShadow& shadow, const ReportedAccess& read) {
  log_.report(Kind::uninitialized, {read.accessor, 0, 1}, read.time, [&] {
    const Party copy = party(read);
    return about(shadow,
                 {.kind = Kind::uninitialized,
                  .message = format("{} copies rows as if they were packed, and so takes row "
                                    "padding along: they have {} bytes, and the pitch is {}",
                                    copy.call, shadow.rows.width, shadow.rows.pitch),
                  .parties = {copy},
                  .bytes = describe_bytes(read.box, shadow.origin()),
                  .fix = format("use {} with the pitch", in_api_of(copy, "Memcpy2D", "a view")),
                  .is_warning = true});
  });
}

void Reports::violation(const AllocationShadow* shadow, const base::Violation& violation,
                        const ReportedAccess& access) {
  const Kind kind = kind_of(violation, shadow);
  log_.report(
      kind, {access.accessor, static_cast<std::uint64_t>(violation.kind), 2}, access.time, [&] {
        const Party kernel = party(access);
        const auto [where, fix] = explain(violation, shadow);
        Finding finding{
            .kind = kind,
            .message = format(
                "{}, {}, {} {} bytes {}", title(kernel),
                name_of_thread(violation.block, violation.thread),
                kind == Kind::uninitialized ? "reads" : verb(accessors_[access.accessor].type),
                violation.size, where),
            .parties = {kernel},
            .fix = fix};
        if (shadow == nullptr) return finding;
        if (shadow->is_tombstone) return about(*shadow, std::move(finding));
        if (shadow->released && kind == Kind::use_after_free) {
          finding.parties.push_back(party_of("free", *shadow->released));
          if (accessors_[access.accessor].caller.node != 0 && shadow->released->time < access.time)
            finding.fix = capture_again;
        }
        if (kind == Kind::uninitialized) add_copy_that_left(*shadow, violation.address, finding);
        if (violation.address >= shadow->bounds.low)
          finding.bytes = describe_bytes(access.box, shadow->origin());
        return about(*shadow, std::move(finding));
      });
}

void Reports::kernel_fault(const QueueOrder& queue, const Operation& launch,
                           const std::string& message) {
  log_.report(Kind::invalid_argument, {launch.caller.site, launch.caller.node, 2}, launch.time,
              [&] {
                Party party = party_of("launch", launch.caller, &queue);
                party.kernel = launch.kernel;
                return Finding{
                    Kind::invalid_argument, format("the launch has failed: {}", message), {party}};
              });
}

void Reports::refusal(CallSite site, const Error& error, const AllocationShadow* shadow,
                      Time time) {
  Kind kind = error.code() == ErrorCode::overlap ? Kind::overlap : Kind::invalid_argument;
  if (error.code() == ErrorCode::out_of_bounds) kind = Kind::out_of_bounds;
  if (shadow != nullptr && shadow->released) kind = Kind::use_after_free;
  log_.report(kind, {site, 0, 3}, time, [&] {
    Finding finding{kind, error.what(), {party_of("call", Caller{site})}};
    // The native API's errors name their call.
    if (!finding.message.starts_with(call_at(site))) {
      finding.message = format("{} was refused: {}", call_at(site), error.what());
    }
    add_capture(finding, error);
    if (shadow == nullptr) return finding;
    if (shadow->released) {
      if (!shadow->is_tombstone) finding.parties.push_back(party_of("free", *shadow->released));
      finding.fix = "free it once, after its last use";
    }
    return about(*shadow, std::move(finding));
  });
}

void Reports::misuse(CallSite site, const std::string& reason, Time time) {
  log_.report(Kind::invalid_argument, {site, 0, 4}, time, [&] {
    return Finding{Kind::invalid_argument,
                   format("{} goes against the vendor's documents: {}", call_at(site), reason),
                   {party_of("call", Caller{site})}};
  });
}

void Reports::stall(CallSite site, std::span<const Blocker> blockers, double seconds, Time time) {
  log_.report(Kind::stall, {site, 0, 0}, time, [&] {
    Finding finding{
        .kind = Kind::stall, .message = {}, .parties = {party_of("blocked", Caller{site})}};
    std::vector<std::string> steps;
    for (const Blocker& blocker : blockers) {
      steps.push_back(text_of(blocker));
      Party& party =
          finding.parties.emplace_back(party_of("wait", blocker.operation.caller, &blocker.queue));
      party.kernel = blocker.operation.kernel;
      if (blocker.operation.kind != OpKind::value_wait) continue;
      finding.memory = blocker.operation.shadows.front()->description;
      for (const ValueOp& writer : blocker.writers) {
        steps.push_back(
            format("{} has a write to that word queued, but is held up", writer.queue.name));
        finding.parties.push_back(party_of("write", writer.caller, &writer.queue));
      }
      finding.fix = blocker.writers.empty()
                        ? "write the value before the host waits; no value write to it is queued"
                        : "queue the write ahead of what holds it up, or on another stream";
    }
    finding.message = format("{} has waited for {} s with no progress: {}", call_at(site), seconds,
                             fmt::join(steps, "; "));
    return finding;
  });
}

void Reports::full_queue(CallSite site, std::size_t most, const Blocker& wait, Time time) {
  log_.report(Kind::stall, {site, 0, 1}, time, [&] {
    return Finding{
        .kind = Kind::stall,
        .message = format(
            "{} queues more than {} commands while {}. NVIDIA's driver would block it there, "
            "for ever unless another thread or process writes the word",
            call_at(site), most, text_of(wait)),
        .parties = {party_of("blocked", Caller{site}),
                    party_of("wait", wait.operation.caller, &wait.queue)},
        .fix = "write the value sooner, or launch the work as one graph",
        .is_warning = true};
  });
}

void Reports::lost_wakeup(const AllocationShadow& shadow, const ValueOp& wait, const ValueOp& write,
                          Time time) {
  const auto number = [](Caller caller) {
    return (std::uint64_t{caller.node} << 32) | caller.site;
  };
  log_.report(Kind::lost_wakeup, {number(wait.caller), number(write.caller), 0}, time, [&] {
    return about(shadow,
                 {.kind = Kind::lost_wakeup,
                  .message = format("{} waits for {}, and {} can replace that with {} unseen",
                                    wait.queue.name, condition_of(wait.wait), write.queue.name,
                                    write.wait.value),
                  .parties = {party_of("wait", wait.caller, &wait.queue),
                              party_of("write", write.caller, &write.queue)},
                  .fix = "wait for the word to be at least the value, or have the writer "
                         "wait for an acknowledgement"});
  });
}

void Reports::leak(std::span<const std::shared_ptr<AllocationShadow>> shadows) {
  std::size_t bytes = 0;
  for (const auto& shadow : shadows) bytes += shadow->bounds.high - shadow->bounds.low;
  for (const auto& shadow : shadows) {
    log_.report(Kind::leak, {shadow->made.site, 0, 0}, shadow->made.time, [&] {
      return about(*shadow, {.kind = Kind::leak,
                             .message = format("{} bytes from {} are still allocated at exit",
                                               bytes, call_at(shadow->made.site)),
                             .fix = "free them"});
    });
  }
}

}  // namespace pitchwise::check
