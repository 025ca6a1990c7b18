#include "observers/check/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "observers/check/picture.hpp"
#include "observers/sites/sites.hpp"

namespace pitchwise::check {
namespace {

using fmt::format;
using observers::call_at;
using observers::stack_at;

Party party_of(const char* role, Caller caller, const Lane* lane = nullptr) {
  Party party{.role = role, .call = call_at(caller.node != 0 ? caller.node : caller.site)};
  party.stack = stack_at(caller.node != 0 ? caller.node : caller.site);
  if (caller.node != 0) party.graph_launch = stack_at(caller.site);
  if (lane == nullptr) return party;
  party.stream = lane->name;
  const std::vector<observers::Frame> made = stack_at(lane->made_at);
  if (!made.empty() && !made.front().file.empty() && caller.node == 0) {
    party.stream += format(" (made at {}:{})", made.front().file, made.front().line);
  }
  return party;
}

Party party_of(const char* role, const Moment& moment) {
  return party_of(role, Caller{moment.site}, moment.place.lane.get());
}

std::string title(const Party& party) {
  return party.kernel.empty() ? party.call : format("kernel {}", party.kernel);
}

Finding about(const Tract& tract, Finding finding) {
  finding.memory = tract.description;
  if (tract.made.site != 0) finding.parties.push_back(party_of("allocation", tract.made));
  return finding;
}

void show_both(Finding& finding, const Tract& tract, const Box& a, const Box& b) {
  finding.bytes = describe_shared(a, b, tract.origin());
  finding.picture = draw(a, b, tract.origin());
}

// The same advice has other names in each API.
const char* in_api_of(const Party& party, const char* cuda, const char* hip, const char* native) {
  if (party.call.starts_with("cu")) return cuda;
  return party.call.starts_with("hip") ? hip : native;
}

std::string add_event(const Party& first, const Lane& from, const Party& second, const Lane& to) {
  return format(
      "record an event on {} after {} ({}), and have {} wait for it before {} ({})", from.name,
      title(first), in_api_of(second, "cuEventRecord", "hipEventRecord", "Stream::mark"), to.name,
      title(second), in_api_of(second, "cuStreamWaitEvent", "hipStreamWaitEvent", "Stream::after"));
}

std::string synchronise(const Party& party, const Lane& lane) {
  return format("wait for {} ({})", lane.name,
                in_api_of(party, "cuStreamSynchronize", "hipStreamSynchronize", "Stream::wait"));
}

bool looks_blocking(const Party& party) {
  const auto has = [&](const char* part) { return party.call.find(part) != std::string::npos; };
  return (has("Memcpy") || has("Memset")) && !has("Async") && party.graph_launch.empty();
}

const char* verb(Act act) { return writes(act) ? "writes" : "reads"; }
bool is_out_of_order(Act act) { return act == Act::early_read || act == Act::loose_read; }

std::string condition_of(const runtime::WaitValue& wait) {
  constexpr std::array phrases{"reach", "be at least", "equal", "share a bit with",
                               "share a clear bit with"};
  const std::uint64_t all = wait.word.size == 4 ? UINT32_MAX : UINT64_MAX;
  return format("the {}-bit word at {:#x} to {} {}{}", 8 * wait.word.size, wait.word.address,
                phrases[static_cast<std::size_t>(wait.until)], wait.value & all,
                (wait.mask & all) == all ? "" : format(" under the mask {:#x}", wait.mask & all));
}

std::string text_of(const Obstacle& obstacle) {
  const Operation& operation = obstacle.operation;
  const std::string& name = obstacle.lane.name;
  switch (operation.kind) {
    case Operation::Kind::wait:
      return format("{} waits for {}, and it holds {}", name, condition_of(operation.wait),
                    obstacle.content);
    case Operation::Kind::after:
      return format("{} waits for {}", name, operation.place.lane->name);
    case Operation::Kind::launch:
      return format("{} is in kernel {}, which keeps polling memory", name, operation.kernel);
    default:
      return format("{} is in a host function that has not returned", name);
  }
}

std::string place_of(const base::Violation& violation) {
  return format("block ({}), thread ({})", fmt::join(violation.block, ", "),
                fmt::join(violation.thread, ", "));
}

Kind kind_of(const base::Violation& violation, const Tract* tract) {
  if (violation.kind == base::Violation::Kind::unwritten) return Kind::uninitialized;
  const bool in_dead_tract = violation.kind == base::Violation::Kind::forbidden &&
                             tract != nullptr && tract->released &&
                             tract->bounds.meets({violation.address, violation.address + 1});
  return in_dead_tract ? Kind::use_after_free : Kind::out_of_bounds;
}

// Where an access lies, and what to do about it.
std::pair<std::string, const char*> explain(const base::Violation& violation, const Tract* tract) {
  const char* const check_index = "compare the index with the size before the access";
  const Address end = violation.address + violation.size;
  if (violation.kind == base::Violation::Kind::misaligned) {
    return {format("at {}{:#x}, which is misaligned",
                   violation.shared_bytes ? "shared memory offset " : "", violation.address),
            "align the pointer, offset and pitch to the size of the access"};
  }
  if (violation.shared_bytes) {
    return {format("at offset {} of shared memory, of which the block has {} bytes",
                   static_cast<std::int64_t>(violation.address), *violation.shared_bytes),
            "launch it with more dynamic shared memory, or check the index"};
  }
  if (violation.kind == base::Violation::Kind::unwritten) {
    return {"that nothing has written", "fill the memory, or copy to it, before the launch"};
  }
  if (kind_of(violation, tract) == Kind::use_after_free) {
    return {"of memory that was freed", "free it after the launch"};
  }
  if (tract == nullptr) {
    return {format("at {:#x}, which is in no allocation", violation.address),
            "pass it device, managed, pinned or registered memory, and check the index"};
  }
  return {end > tract->bounds.high
              ? format("that end {} bytes past their allocation", end - tract->bounds.high)
              : format("that start {} bytes before their allocation",
                       tract->bounds.low - violation.address),
          check_index};
}

}  // namespace

Party Reports::party(const Deed& deed) const {
  const Actor& actor = actors_[deed.actor];
  Party party = party_of(writes(actor.act) ? "write" : "read", actor.caller,
                         is_out_of_order(actor.act) ? nullptr : &deed.lane);
  party.kernel = actor.kernel;
  party.instruction = actor.instruction;
  return party;
}

void Reports::race(const Tract& tract, const Deed& one, const Deed& other, Time time) {
  const Deed& first = one.time < other.time ? one : other;
  const Deed& second = one.time < other.time ? other : one;
  ledger_.report(Kind::race, {first.actor, second.actor, 0}, time, [&] {
    const Act act = actors_[second.actor].act;
    const Party a = party(first);
    const Party b = party(second);
    Finding finding = about(tract, {.kind = Kind::race, .message = {}, .parties = {a, b}});
    show_both(finding, tract, first.box, second.box);
    if (is_out_of_order(act)) {
      finding.message = format("{} reads its source {}, and {} on {} may not have written it yet",
                               title(b), act == Act::early_read ? "during the call" : "at any time",
                               title(a), first.lane.name);
      finding.fix = format("{} before the call, or have pinned memory read in stream order",
                           synchronise(b, first.lane));
      return finding;
    }
    finding.message = format("{} on {} {} bytes that {} on {} {}, and nothing orders them",
                             title(b), second.lane.name, verb(act), title(a), first.lane.name,
                             verb(actors_[first.actor].act));
    if (looks_blocking(a)) {
      finding.message += format(": {} may return before its work is over", a.call);
    }
    const Caller& earlier = actors_[first.actor].caller;
    const Caller& later = actors_[second.actor].caller;
    finding.fix = earlier.node != 0 && later.node != 0 && earlier.site == later.site
                      ? "make one node depend on the other; in a capture, by an event"
                      : add_event(a, first.lane, b, second.lane);
    return finding;
  });
}

void Reports::host_edit(const Tract& tract, const Deed& deed, CallSite noticed_by) {
  ledger_.report(Kind::race, {deed.actor, 0, 1}, deed.time, [&] {
    const Party use = party(deed);
    const Act act = actors_[deed.actor].act;
    Party host{.role = "write", .call = {}};
    const std::vector<observers::Frame> noticed = stack_at(noticed_by);
    if (!noticed.empty()) {
      host.instruction = format("noticed by {} at {}", call_at(noticed_by), show(noticed.front()));
    }
    return about(tract, {.kind = Kind::race,
                         .message = format("the host has changed bytes that {} on {} {}, without "
                                           "waiting for it",
                                           title(use), deed.lane.name, verb(act)),
                         .parties = {use, host},
                         .bytes = format("some of {}", describe_bytes(deed.box, tract.origin())),
                         .fix = format("{} before the host changes them, or use another buffer",
                                       synchronise(use, deed.lane))});
  });
}

void Reports::own_overlap(const Tract& tract, const Deed& read, const Box& written) {
  ledger_.report(Kind::overlap, {read.actor, 0, 0}, read.time, [&] {
    Party copy = party(read);
    copy.role = "copy";
    Finding finding =
        about(tract, {.kind = Kind::overlap,
                      .message = format("the source and destination of {} overlap", copy.call),
                      .parties = {copy},
                      .fix = "copy through a temporary buffer"});
    show_both(finding, tract, read.box, written);
    return finding;
  });
}

void Reports::dependent_entries(const Tract& tract, const Deed& first, const Deed& second,
                                Time time) {
  const Actor& actor = actors_[second.actor];
  ledger_.report(Kind::overlap, {second.actor, 0, 1}, time, [&] {
    Finding finding =
        about(tract, {.kind = Kind::overlap,
                      .message = format("entry {} of {} {} bytes that entry {} {}, and the entries "
                                        "of a batch run in no order",
                                        second.time, call_at(actor.caller.site), verb(actor.act),
                                        first.time, verb(actors_[first.actor].act)),
                      .parties = {party_of("batch", actor.caller)},
                      .fix = first.time == second.time ? "copy through a temporary buffer"
                                                       : "put the later entry in a second batch"});
    show_both(finding, tract, first.box, second.box);
    return finding;
  });
}

void Reports::use_after_free(const Tract& tract, const Deed& use, const Moment& free) {
  ledger_.report(Kind::use_after_free, {use.actor, free.site, 0}, free.time, [&] {
    const Party user = party(use);
    const Party freer = party_of("free", free);
    return about(
        tract,
        {.kind = Kind::use_after_free,
         .message = format("{} on {} {} memory that {} may have freed by then", title(user),
                           use.lane.name, verb(actors_[use.actor].act), freer.call),
         .parties = {user, freer},
         .bytes = describe_bytes(use.box, tract.origin()),
         .fix = free.place.lane ? add_event(user, use.lane, freer, *free.place.lane)
                                : format("{} before {}", synchronise(user, use.lane), freer.call)});
  });
}

void Reports::use_before_allocation(const Tract& tract, const Deed& use) {
  ledger_.report(Kind::use_after_free, {use.actor, tract.made.site, 1}, use.time, [&] {
    const Party user = party(use);
    const Lane& lane = *tract.made.place.lane;
    return about(tract, {.kind = Kind::use_after_free,
                         .message = format(
                             "{} on {} {} memory before {} has reached its allocation, so "
                             "it may still be another's",
                             title(user), use.lane.name, verb(actors_[use.actor].act), lane.name),
                         .parties = {user},
                         .bytes = describe_bytes(use.box, tract.origin()),
                         .fix = add_event(party_of("", tract.made), lane, user, use.lane)});
  });
}

void Reports::unwritten_source(const Tract& tract, const Deed& read) {
  ledger_.report(Kind::uninitialized, {read.actor, 0, 0}, read.time, [&] {
    const Party copy = party(read);
    return about(tract, {.kind = Kind::uninitialized,
                         .message = format("{} copies bytes to the host that nothing has written",
                                           copy.call),
                         .parties = {copy},
                         .bytes = describe_bytes(read.box, tract.origin()),
                         .fix = "write them first, or check the source's address and offset"});
  });
}

void Reports::violation(const Tract* tract, const base::Violation& violation, const Deed& deed) {
  const Kind kind = kind_of(violation, tract);
  ledger_.report(kind, {deed.actor, static_cast<std::uint64_t>(violation.kind), 2}, deed.time, [&] {
    const Party kernel = party(deed);
    const auto [where, fix] = explain(violation, tract);
    Finding finding{
        .kind = kind,
        .message = format("{}, {}, {} {} bytes {}", title(kernel), place_of(violation),
                          kind == Kind::uninitialized ? "reads" : verb(actors_[deed.actor].act),
                          violation.size, where),
        .parties = {kernel},
        .fix = fix};
    if (tract == nullptr) return finding;
    if (tract->released && kind == Kind::use_after_free) {
      finding.parties.push_back(party_of("free", *tract->released));
    }
    if (violation.address >= tract->bounds.low)
      finding.bytes = describe_bytes(deed.box, tract->origin());
    return about(*tract, std::move(finding));
  });
}

void Reports::kernel_fault(const Lane& lane, const Operation& launch, const std::string& message) {
  ledger_.report(
      Kind::invalid_argument, {launch.caller.site, launch.caller.node, 2}, launch.time, [&] {
        Party party = party_of("launch", launch.caller, &lane);
        party.kernel = launch.kernel;
        return Finding{
            Kind::invalid_argument, format("the launch has failed: {}", message), {party}};
      });
}

void Reports::refusal(CallSite site, const Error& error, const Tract* tract, Time time) {
  Kind kind = error.code() == ErrorCode::overlap ? Kind::overlap : Kind::invalid_argument;
  if (error.code() == ErrorCode::out_of_bounds) kind = Kind::out_of_bounds;
  if (tract != nullptr && tract->released) kind = Kind::use_after_free;
  ledger_.report(kind, {site, 0, 3}, time, [&] {
    Finding finding{kind, error.what(), {party_of("call", Caller{site})}};
    // The native API's errors name their call.
    if (!finding.message.starts_with(call_at(site))) {
      finding.message = format("{} was refused: {}", call_at(site), error.what());
    }
    if (tract == nullptr) return finding;
    if (tract->released) {
      finding.parties.push_back(party_of("free", *tract->released));
      finding.fix = "free it once, after its last use";
    }
    return about(*tract, std::move(finding));
  });
}

void Reports::misuse(CallSite site, const std::string& reason, Time time) {
  ledger_.report(Kind::invalid_argument, {site, 0, 4}, time, [&] {
    return Finding{Kind::invalid_argument,
                   format("{} goes against the vendor's documents: {}", call_at(site), reason),
                   {party_of("call", Caller{site})}};
  });
}

void Reports::stall(CallSite site, std::span<const Obstacle> obstacles, double seconds, Time time) {
  ledger_.report(Kind::stall, {site, 0, 0}, time, [&] {
    Finding finding{
        .kind = Kind::stall, .message = {}, .parties = {party_of("blocked", Caller{site})}};
    std::vector<std::string> steps;
    for (const Obstacle& obstacle : obstacles) {
      steps.push_back(text_of(obstacle));
      Party& party =
          finding.parties.emplace_back(party_of("wait", obstacle.operation.caller, &obstacle.lane));
      party.kernel = obstacle.operation.kernel;
      if (obstacle.operation.kind != Operation::Kind::wait) continue;
      finding.memory = obstacle.operation.tracts.front()->description;
      for (const WordUse& writer : obstacle.writers) {
        steps.push_back(
            format("{} has a write to that word queued, but is held up", writer.lane.name));
        finding.parties.push_back(party_of("write", writer.caller, &writer.lane));
      }
      finding.fix = obstacle.writers.empty()
                        ? "write the value before the host waits; no value write to it is queued"
                        : "queue the write ahead of what holds it up, or on another stream";
    }
    finding.message = format("{} has waited for {} s with no progress: {}", call_at(site), seconds,
                             fmt::join(steps, "; "));
    return finding;
  });
}

void Reports::lost_wakeup(const Tract& tract, const WordUse& wait, const WordUse& write,
                          Time time) {
  const auto number = [](Caller caller) {
    return (std::uint64_t{caller.node} << 32) | caller.site;
  };
  ledger_.report(Kind::lost_wakeup, {number(wait.caller), number(write.caller), 0}, time, [&] {
    return about(tract,
                 {.kind = Kind::lost_wakeup,
                  .message = format("{} waits for {}, and {} can replace that with {} unseen",
                                    wait.lane.name, condition_of(wait.wait), write.lane.name,
                                    write.wait.value),
                  .parties = {party_of("wait", wait.caller, &wait.lane),
                              party_of("write", write.caller, &write.lane)},
                  .fix = "wait for the word to be at least the value, or have the writer "
                         "wait for an acknowledgement"});
  });
}

void Reports::leak(std::span<const std::shared_ptr<Tract>> tracts) {
  std::size_t bytes = 0;
  for (const auto& tract : tracts) bytes += tract->bounds.high - tract->bounds.low;
  for (const auto& tract : tracts) {
    ledger_.report(Kind::leak, {tract->made.site, 0, 0}, tract->made.time, [&] {
      return about(*tract, {.kind = Kind::leak,
                            .message = format("{} bytes from {} are still allocated at exit", bytes,
                                              call_at(tract->made.site)),
                            .fix = "free them"});
    });
  }
}

}  // namespace pitchwise::check
