#include "observers/check/defect_reports.hpp"

#include <fmt/format.h>

#include "observers/check/parties.hpp"
#include "observers/sites/symbols.hpp"

namespace pitchwise::check {
namespace {

using Defect = base::Defect;
using Space = base::Place::Space;

bool is_a_write(const base::AccessSite& site) {
  return site.use != base::Use::read && site.use != base::Use::poll;
}
const char* verb_of(const base::AccessSite& site) { return is_a_write(site) ? "writes" : "reads"; }

std::string who(const base::ThreadAt& at) { return name_of_thread(at.block, at.thread); }

std::string line_of(const base::AccessSite& site) {
  return site.file.empty() ? fmt::format("line {} of the PTX", site.ptx_line)
                           : fmt::format("line {}", site.line);
}

// Compilers keep no names for local variables.
std::string variable_of(const base::Place& place) {
  const char* space = place.space == Space::shared ? "shared" : "local";
  if (place.variable.empty()) return fmt::format("{} memory", space);
  if (place.variable.starts_with("__local_depot")) return "a local variable";
  std::string name = observers::demangled(place.variable.c_str());
  if (const std::size_t scope = name.rfind("::"); scope != std::string::npos)
    name.erase(0, scope + 2);
  return fmt::format("the {}{} variable {}", place.is_dynamic ? "dynamic " : "", space, name);
}

// What the access is to, as "element 3 of the shared variable tile".
class Target {
 public:
  Target(const base::Place& place, const AllocationShadow* shadow)
      : place_(place), offset_(place.offset) {
    if (place.space != Space::global) {
      name_ = variable_of(place);
    } else if (shadow != nullptr) {
      name_ = shadow->description;
      offset_ -= static_cast<std::int64_t>(shadow->bounds.low);
    }
  }

  [[nodiscard]] std::string element() const {
    if (name_.empty()) return fmt::format("address {:#x}", offset_);
    const auto size = static_cast<std::int64_t>(place_.element_bytes);
    if (offset_ % size != 0) return fmt::format("byte {} of {}", offset_, name_);
    return fmt::format("element {} of {}", offset_ / size, name_);
  }

  void add_to(Finding& finding) const {
    if (name_.empty()) return;
    if (place_.space != Space::global)
      finding.memory = fmt::format("{} ({} bytes)", name_, place_.variable_bytes);
    finding.bytes = fmt::format("{} from offset {}, in elements of {}", place_.bytes, offset_,
                                place_.element_bytes);
  }

 private:
  const base::Place& place_;
  std::int64_t offset_;
  std::string name_;
};

// Where a barrier is missing.
std::string between(const base::AccessSite& first, const base::AccessSite& second) {
  const bool has_source = !first.file.empty() && !second.file.empty();
  if (has_source && first.file != second.file)
    return fmt::format("between {}:{} and {}:{}", first.file, first.line, second.file, second.line);
  const std::uint32_t from = has_source ? first.line : first.ptx_line;
  const std::uint32_t to = has_source ? second.line : second.ptx_line;
  const char* of = has_source ? "" : " of the PTX";
  if (from == to)
    return fmt::format("between the accesses of line {}{} (in a loop, between its rounds too)",
                       from, of);
  if (from > to) return fmt::format("after line {}{}, before line {} runs again", from, of, to);
  return fmt::format("between lines {} and {}{}", from, to, of);
}

std::string fix_for_race(const Defect& defect, const base::ThreadAt& second) {
  const base::AccessSite& a = defect.first.site;
  const base::AccessSite& b = second.site;
  const bool is_one_line = line_of(a) == line_of(b);
  switch (defect.kind) {
    case Defect::Kind::narrow_scope:
      return "use atomics for the whole device, not those for one block";
    case Defect::Kind::same_value:
      return "let one thread write it, or use atomicExch()";
    case Defect::Kind::volatile_data:
      return fmt::format("if the value must not depend on timing, order them {}", between(a, b));
    case Defect::Kind::lockstep:
    case Defect::Kind::after_shuffle:
      return fmt::format("put a __syncwarp() {}", between(a, b));
    default:
      break;
  }
  if (a.is_async && !b.is_async)
    return fmt::format("put a __syncthreads() between the wait for the copy and {}", line_of(b));
  const char* const or_fence = defect.kernel_reads_flags
                                   ? ". A lock or flag orders them only with a __threadfence() "
                                     "before it is set and after it is seen"
                                   : "";
  const auto is_atomic = [](const base::AccessSite& site) { return site.use >= base::Use::update; };
  if (is_one_line && is_atomic(a) != is_atomic(b))
    return "make the plain access volatile or atomic too";
  if (is_one_line && (defect.place.space == Space::global || is_a_write(a) == is_a_write(b)))
    return fmt::format(
        "give each thread elements of its own, or update them with an atomic such as atomicAdd(){}",
        or_fence);
  if (defect.first.block == second.block)
    return fmt::format("put a __syncthreads() {}{}{}", between(a, b),
                       is_one_line ? "; or use an atomic such as atomicAdd()" : "", or_fence);
  return fmt::format(
      "no barrier orders blocks: move one access to a later launch, use another buffer, or make "
      "both atomic{}",
      or_fence);
}

void word_race(Finding& finding, const Defect& defect, const Target& target) {
  const base::ThreadAt second = defect.second.value_or(defect.first);
  if (defect.kind == Defect::Kind::unawaited_copy) {
    finding.message += fmt::format(
        "a thread {} {} at {}, while the asynchronous copy of {} may still be writing it",
        verb_of(second.site), target.element(), line_of(second.site), line_of(defect.first.site));
    finding.fix =
        "wait for the copy first; other threads need a __syncthreads() after that wait. If the "
        "access is meant to come before the copy, put a __syncthreads() between them";
    return;
  }
  const char* reason = "nothing orders them";
  if (defect.kind == Defect::Kind::narrow_scope)
    reason = "one of them is atomic only within its block";
  if (defect.kind == Defect::Kind::same_value)
    reason = "nothing orders them, but both write the same value";
  if (defect.kind == Defect::Kind::lockstep)
    reason = "only a warp's lockstep would order them, which is not promised since Volta";
  if (defect.kind == Defect::Kind::volatile_data)
    reason = "nothing orders them, though both are volatile or atomic";
  if (defect.kind == Defect::Kind::after_shuffle)
    reason = "only a shuffle or a vote lies between them, which need not order memory";
  finding.message +=
      fmt::format("one thread {} {} at {}, {} {} it at {}, and {}", verb_of(defect.first.site),
                  target.element(), line_of(defect.first.site),
                  defect.first.block == second.block ? "another" : "one in another block",
                  verb_of(second.site), line_of(second.site), reason);
  finding.fix = fix_for_race(defect, second);
}

void word_access(Finding& finding, const Defect& defect, const Target& target) {
  const base::Place& place = defect.place;
  finding.message += fmt::format(
      "{} {} {}", who(defect.first),
      finding.kind == Kind::uninitialized ? "reads" : verb_of(defect.first.site), target.element());
  if (defect.kind == Defect::Kind::overrun) {
    finding.message += fmt::format(", which has {} bytes", place.variable_bytes);
    finding.fix = place.is_dynamic || (place.space == Space::shared && place.variable.empty())
                      ? "launch it with more dynamic shared memory, or check the index"
                      : "compare the index with the variable's size before the access";
  } else if (defect.kind == Defect::Kind::misaligned) {
    finding.message += fmt::format(", which is misaligned for {} bytes", place.bytes);
    finding.fix = "align the variable and the offset to the size of the access";
  } else {
    finding.message += ", which nothing has written";
    if (finding.is_warning)
      finding.message += "; that is harmless only if it throws the result away";
    finding.fix = place.space == Space::shared ? "shared memory starts undefined in each block: "
                                                 "write it first, and then __syncthreads()"
                                               : "give the variable a value first";
  }
}

void word_divergence(Finding& finding, const Defect& defect) {
  const auto at = [](const base::ThreadAt& thread) {
    return fmt::format("{} at {}", thread.site.opcode, line_of(thread.site));
  };
  const char* const same_barrier =
      "let all threads come to the same barrier: move it out of the condition or loop in which "
      "they differ";
  const char* const right_mask =
      "name in the mask just the lanes that execute it, as from __ballot_sync() on the condition";
  finding.message += who(defect.first);
  if (defect.kind == Defect::Kind::outside_mask) {
    finding.message += fmt::format(" executes {}, and its lane is not in the mask {:#010x}",
                                   at(defect.first), defect.mask);
    finding.fix = right_mask;
  } else if (defect.kind == Defect::Kind::partial_warp) {
    finding.message +=
        fmt::format(" executes {}, which needs all 32 lanes of the warp", at(defect.first));
    finding.fix = "launch whole warps, and let no lane return before it";
  } else if (defect.kind == Defect::Kind::skipped_barrier) {
    finding.message += fmt::format(" waits in {}, and another thread has gone past that to {}",
                                   at(defect.first), at(defect.second.value_or(defect.first)));
    finding.fix = same_barrier;
  } else if (defect.kind == Defect::Kind::different_barriers) {
    finding.message += fmt::format(" waits in {}, and another thread meets it from {}",
                                   at(defect.first), at(defect.second.value_or(defect.first)));
    finding.fix = same_barrier;
  } else {
    finding.message += fmt::format(" waits in {}", at(defect.first));
    if (defect.mask != 0) finding.message += fmt::format(" with the mask {:#010x}", defect.mask);
    finding.message += ", in a deadlock: it waits for threads that can never come";
    const bool has_mask =
        defect.mask != 0 || (defect.second && !defect.second->site.opcode.starts_with("bar"));
    finding.fix = has_mask ? right_mask : same_barrier;
  }
}

}  // namespace

std::string instruction_at(const base::AccessSite& site) {
  return site.file.empty() ? fmt::format("{} at {}", site.opcode, line_of(site))
                           : fmt::format("{} at {}:{}", site.opcode, site.file, site.line);
}

Kind kind_of(const Defect& defect) {
  if (Defect::is_race(defect.kind)) return Kind::race;
  if (Defect::is_divergence(defect.kind)) return Kind::divergence;
  return defect.kind >= Defect::Kind::unwritten ? Kind::uninitialized : Kind::out_of_bounds;
}

Finding finding_of(const Defect& defect, const QueueOrder& queue, const Operation& launch,
                   const AllocationShadow* shadow) {
  Finding finding{.kind = kind_of(defect),
                  .message = fmt::format("in kernel {}, ", launch.kernel),
                  .is_warning = Defect::is_warning(defect.kind)};
  const auto add_party = [&](const base::ThreadAt& at) {
    const char* role = is_a_write(at.site) ? "write" : "read";
    Party& party = finding.parties.emplace_back(
        party_of(finding.kind == Kind::divergence ? "thread" : role, launch.caller, &queue));
    party.kernel = launch.kernel;
    party.instruction = instruction_at(at.site);
    party.thread = who(at);
    party.kernel_line = {
        .function = launch.kernel, .file = at.site.file, .line = static_cast<int>(at.site.line)};
  };
  add_party(defect.first);
  if (defect.second) add_party(*defect.second);
  if (defect.kind == Defect::Kind::deadlock) finding.former_kind = Kind::invalid_argument;
  if (finding.kind == Kind::divergence) {
    word_divergence(finding, defect);
    return finding;
  }
  const Target target(defect.place, shadow);
  (finding.kind == Kind::race ? word_race : word_access)(finding, defect, target);
  target.add_to(finding);
  return shadow != nullptr ? about(*shadow, std::move(finding)) : finding;
}

}  // namespace pitchwise::check
