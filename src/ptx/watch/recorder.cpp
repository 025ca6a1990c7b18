#include "ptx/watch/recorder.hpp"

#include <bit>

#include "ptx/watch/columns.hpp"

namespace pitchwise::ptx {
namespace {

using Violation = base::Violation::Kind;

std::uintptr_t number_of(const std::byte* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

}  // namespace

void services::record(const BlockInfo* info, std::uint32_t access, std::uintptr_t address,
                      std::uint32_t thread, std::uint32_t value) noexcept {
  info->recorder->record(*info, access, address, thread, value);
}

void services::record_suspect(const BlockInfo* info, std::uint32_t column, std::uint64_t cell,
                              std::uint32_t thread) noexcept {
  info->recorder->record_suspect(*info, column, cell, thread);
}

void services::record_fence(const BlockInfo* info, std::uint32_t scope,
                            std::uint32_t thread) noexcept {
  info->recorder->record_fence(*info, static_cast<Scope>(scope), thread);
}

void services::record_async(const BlockInfo* info, std::uint32_t event, std::uint64_t operand,
                            std::uint32_t thread) noexcept {
  info->recorder->record_async(*info, static_cast<AsyncEvent>(event), operand, thread);
}

Recorder::Recorder(WatchedLaunch& launch)
    : launch_(launch), kernel_(launch.kernel), written_(launch.written) {
  cursors_.reserve(kernel_.watch.accesses.size());
  for (const MemoryAccess& access : kernel_.watch.accesses) {
    cursors_.push_back({access, static_cast<std::uint32_t>(cursors_.size()),
                        static_cast<unsigned>(std::countr_zero(access.bytes))});
  }
  if (kernel_.watch.finds_races)
    detector =
        std::make_unique<RaceDetector>(kernel_.watch, base::volume(launch.info.grid),
                                       launch.watch.finds_every_pair, launch.shadow, sightings);
}

// Each parked block has its own shared and local memory, so cached zones are dropped when the block
// changes.
inline void Recorder::enter(const BlockInfo& block) {
  if (std::exchange(block_, &block) == &block) return;
  for (Cursor& cursor : cursors_) cursor.zone = {};
}

inline void Recorder::check_global(const Zone& zone, ThreadRun run) {
  if (zone.shift != 0) [[unlikely]] {
    shifted_.assign(run.addresses.begin(), run.addresses.end());
    for (std::uint64_t& address : shifted_) address += address != no_address ? zone.shift : 0;
    run.addresses = shifted_;
  }
  detector->check_global(*block_, run);
}

inline void Recorder::check_races(const Cursor& cursor, Run run) {
  if (!cursor.zone.may_race || current_.addresses.empty()) return;
  const std::uint32_t skipped = run.thread - current_.first_thread;
  check_global(cursor.zone,
               {cursor.number, run.thread, current_.addresses.subspan(skipped, run.threads),
                current_.values + skipped});
}

inline void Recorder::add(Cursor& cursor, Run run) {
  const std::size_t bytes = cursor.access.bytes;
  if (cursor.zone.kind == Zone::Kind::written && (run.address & (bytes - 1)) == 0 &&
      cursor.zone.holds(run.address, run.count * bytes)) [[likely]] {
    check_races(cursor, run);
    return cursor.summary->elements.add(run.address >> cursor.log_bytes, run.count);
  }
  add_anywhere(cursor, run);
}

void Recorder::record(const BlockInfo& block, std::uint32_t access, std::uintptr_t address,
                      std::uint32_t thread, std::uint32_t value) noexcept try {
  enter(block);
  const std::uint64_t cell = address;
  current_ = {access, thread, {&cell, 1}, &value};
  Cursor& cursor = cursors_[access];
  cursor.access.space == Space::shared ? detector->check_shared(block, current_)
                                       : add(cursor, {address, thread, 1});
} catch (...) {
  error_ = std::current_exception();
}

void Recorder::record_suspect(const BlockInfo& block, std::uint32_t column, std::uint64_t cell,
                              std::uint32_t thread) noexcept try {
  enter(block);
  note_suspect(column, cell, thread);
} catch (...) {
  error_ = std::current_exception();
}

void Recorder::record_fence(const BlockInfo& block, Scope scope, std::uint32_t thread) noexcept
    try {
  block.races->order.fence(thread, scope);
} catch (...) {
  error_ = std::current_exception();
}

void Recorder::record_async(const BlockInfo& block, AsyncEvent event, std::uint64_t operand,
                            std::uint32_t thread) noexcept try {
  detector->note_async(block, event, operand, thread);
} catch (...) {
  error_ = std::current_exception();
}

void Recorder::drain(const BlockInfo& block, const LoggedAccesses& logged) noexcept try {
  enter(block);
  const std::size_t length = column_cells(kernel_.variant.block);
  const auto column = [&](std::size_t number) {
    return std::span(block.log + (number * length), base::volume(block.block));
  };
  for (const std::uint32_t access : logged.in_order) {
    Cursor& cursor = cursors_[access];
    const std::uint32_t number = cursor.access.column;
    const std::span cells = used_part(column(number));
    if (cells.empty()) continue;
    current_ = {access, 0, cells, block.logged_values + (number * length)};
    cursor.access.space == Space::shared ? detector->check_shared(block, current_)
                                         : drain_column(cursor, cells);
    clear(cells);
  }
  if (!logged.checks_own_memory) return;
  for (const std::uint32_t number : {bad_address_column, unwritten_column}) {
    const std::span cells = used_part(column(number));
    for (std::uint64_t& cell : cells) {
      if (cell != no_address)
        note_suspect(number, std::exchange(cell, no_address),
                     static_cast<std::uint32_t>(&cell - column(number).data()));
    }
  }
} catch (...) {
  error_ = std::current_exception();
}

std::vector<std::unique_ptr<AccessSummary>> Recorder::take_summaries() {
  if (error_) std::rethrow_exception(error_);
  std::vector<std::unique_ptr<AccessSummary>> summaries;
  summaries.reserve(cursors_.size());
  for (Cursor& cursor : cursors_) summaries.push_back(std::move(cursor.summary));
  return summaries;
}

void Recorder::drain_column(Cursor& cursor, std::span<const std::uint64_t> cells) {
  // Mostly the whole column lies in the zone of the one before, and the detector can take it at
  // once.
  const Zone& zone = cursor.zone;
  if (zone.may_race && zone.size >= cursor.access.bytes &&
      lies_within(cells, zone.low, zone.low + zone.size - cursor.access.bytes)) {
    check_global(zone, current_);
    current_.addresses = {};
  }
  for (std::uint32_t thread = 0; thread < cells.size();) {
    const std::span rest = cells.subspan(thread);
    const std::uint64_t step = rest.size() > 1 ? rest[1] - rest[0] : 1;
    const bool advances = step == cursor.access.bytes;
    const auto count =
        static_cast<std::uint32_t>(advances || step == 0 ? progression(rest, step) : 1);
    if (rest[0] != no_address) add(cursor, {rest[0], thread, advances ? count : 1, count});
    thread += count;
  }
}

void Recorder::add_anywhere(Cursor& cursor, Run run) {
  if (!cursor.summary) cursor.summary = std::make_unique<AccessSummary>();
  const std::size_t bytes = cursor.access.bytes;
  while (run.count > 0) {
    Zone& zone = cursor.zone;
    if (!zone.holds(run.address)) zone = zone_at(run.address);
    if (detector && cursor.access.writes() && zone.kind <= Zone::Kind::unwritten && !zone.may_race)
      launch_.has_strayed = true;
    // Several threads have one element only in a run of one.
    Run part{run.address, run.thread, 1, run.threads - run.count + 1};
    if (zone.kind == Zone::Kind::shared || zone.kind == Zone::Kind::local) {
      use_own_memory(cursor, part);
    } else if ((run.address & (bytes - 1)) == 0 && zone.holds(run.address, bytes)) {
      const std::uintptr_t room = (zone.size - (run.address - zone.low)) >> cursor.log_bytes;
      if (run.count > 1)
        part.threads = part.count =
            static_cast<std::uint32_t>(std::min<std::uintptr_t>(run.count, room));
      add_in_zone(cursor, part);
    } else if (zone.kind != Zone::Kind::parameters) {
      add_by_bytes(cursor, part);
    }
    run = {run.address + (part.count * bytes), run.thread + part.count, run.count - part.count};
  }
}

inline bool Recorder::any_written(const Zone& zone, std::uintptr_t address, std::size_t bytes) {
  address += zone.shift;
  return (zone.exceptions != nullptr && zone.exceptions->has_any(address, bytes)) ||
         written_.has_any(address, bytes);
}

void Recorder::add_in_zone(Cursor& cursor, Run run) {
  if (cursor.zone.kind == Zone::Kind::parameters) return;
  if (cursor.zone.kind == Zone::Kind::forbidden)
    return note_violation(cursor, Violation::forbidden, run);
  check_races(cursor, run);
  cursor.summary->elements.add(run.address >> cursor.log_bytes, run.count);
  if (cursor.zone.kind == Zone::Kind::written) return;
  const std::size_t bytes = cursor.access.bytes;
  if (cursor.access.needs_value &&
      (run.count == 1 || !written_.has_all(run.address + cursor.zone.shift, run.count * bytes))) {
    for (std::uint32_t i = 0; i < run.count; ++i) {
      const Run one{run.address + (i * bytes), run.thread + i, 1};
      if (any_written(cursor.zone, one.address, bytes)) continue;
      note_violation(cursor, Violation::unwritten, one);
      break;
    }
  }
  if (cursor.access.writes()) written_.add(run.address + cursor.zone.shift, run.count * bytes);
}

void Recorder::add_by_bytes(Cursor& cursor, Run one) {
  const MemoryAccess& access = cursor.access;
  if (one.address % access.bytes != 0) note_violation(cursor, Violation::misaligned, one);
  check_races(cursor, one);
  std::size_t unwritten = 0;
  for (std::size_t i = 0; i < access.bytes; ++i) {
    const std::uintptr_t byte = one.address + i;
    if (!cursor.zone.holds(byte)) cursor.zone = zone_at(byte);
    if (cursor.zone.kind == Zone::Kind::forbidden)
      note_violation(cursor, Violation::forbidden, one);
    if (cursor.zone.kind > Zone::Kind::unwritten) continue;
    cursor.summary->bytes.add(byte, 1);
    if (cursor.zone.kind == Zone::Kind::written) continue;
    if (!any_written(cursor.zone, byte, 1)) ++unwritten;
    if (access.writes()) written_.add(byte + cursor.zone.shift, 1);
  }
  if (access.needs_value && unwritten == access.bytes)
    note_violation(cursor, Violation::unwritten, one);
}

// Compiled code does this itself, unless the address is generic and its origin is not known.
void Recorder::use_own_memory(const Cursor& cursor, Run run) {
  using Kind = base::Defect::Kind;
  const MemoryAccess& access = cursor.access;
  const bool is_shared = cursor.zone.kind == Zone::Kind::shared;
  const std::uint64_t offset = run.address - number_of(is_shared ? block_->shared : block_->stacks);
  const auto note = [&](Kind kind) {
    note_defect(kind, access, run.thread, is_shared ? Space::shared : Space::local,
                static_cast<std::int64_t>(is_shared ? offset : offset % kernel_.stack_bytes));
  };
  if (!Zone{.size = is_shared ? block_->shared_bytes : cursor.zone.size}.holds(offset,
                                                                               access.bytes))
    return note(Kind::overrun);
  if (offset % access.bytes != 0) note(Kind::misaligned);
  if (!is_shared && !kernel_.watch.has_local_variables) return;
  const std::span marks((is_shared ? block_->shared_marks : block_->local_marks) + offset,
                        access.bytes);
  if (access.needs_value && std::ranges::count(marks, unwritten_mark) == std::ssize(marks))
    note(Kind::unwritten);
  if (access.writes()) std::ranges::fill(marks, 0);
  if (!is_shared || !detector) return;
  for (std::uint32_t thread = run.thread; thread < run.thread + run.threads; ++thread)
    detector->check_shared(
        *block_,
        {cursor.number, thread, {&offset, 1}, current_.values + (thread - current_.first_thread)});
}

void Recorder::note_suspect(std::uint32_t column, std::uint64_t cell, std::uint32_t thread) {
  using Kind = base::Defect::Kind;
  const MemoryAccess& access = cursors_[cell >> 32].access;
  const std::int64_t in_variable = static_cast<std::int32_t>(cell);
  const OwnVariable* variable =
      access.variable ? &kernel_.watch.variables[*access.variable] : nullptr;
  const std::int64_t offset =
      in_variable + static_cast<std::int64_t>(variable != nullptr ? variable->offset : 0);
  const Kind bad_address = offset % access.bytes != 0 ? Kind::misaligned : Kind::overrun;
  note_defect(column == unwritten_column ? Kind::unwritten : bad_address, access, thread,
              access.space, access.space == Space::shared ? offset : in_variable);
}

void Recorder::note_defect(base::Defect::Kind kind, const MemoryAccess& access,
                           std::uint32_t thread, Space space, std::int64_t offset) {
  if (kind == base::Defect::Kind::unwritten && !access.is_surely_used)
    kind = base::Defect::Kind::perhaps_unwritten;
  sightings.add({.kind = kind,
                 .first = {access.instruction, number_at(block_->index, block_->grid), thread},
                 .space = space,
                 .offset = offset});
}

void Recorder::note_violation(Cursor& cursor, Violation kind, Run one) {
  auto& violations = cursor.summary->violations;
  if (violations.contains(kind)) return;
  violations[kind] = {kind,          {},
                      block_->index, coordinates_of(one.thread, block_->block),
                      one.address,   cursor.access.bytes};
}

Recorder::Zone Recorder::zone_at(std::uintptr_t address) {
  const std::array<Zone, 3> own{{
      {Zone::Kind::shared, number_of(block_->shared) - least_guard,
       block_->shared_bytes + (2 * least_guard)},
      {Zone::Kind::local, number_of(block_->stacks),
       kernel_.stack_bytes * base::volume(block_->block)},
      {Zone::Kind::parameters, number_of(launch_.parameters), kernel_.info.parameter_bytes},
  }};
  for (const Zone& zone : own) {
    if (zone.holds(address)) return zone;
  }
  const base::ShadowRange& range = range_at(address);
  std::uintptr_t low = range.low;
  std::uintptr_t high = range.high;
  for (const Zone& zone : own) {
    if (zone.low > address) {
      high = std::min(high, zone.low);
    } else {
      low = std::max(low, zone.low + zone.size);
    }
  }
  using Kind = base::ShadowRange::Kind;
  const Kind kind = range.kind;
  if (kind == Kind::forbidden) return {Zone::Kind::forbidden, low, high - low};
  const auto holds_it = [&](const WatchedLaunch::Extent& extent) {
    return extent.first <= address && address < extent.second;
  };
  const bool may_race =
      detector && (!launch_.writable || std::ranges::any_of(*launch_.writable, holds_it));
  return {kind == Kind::written ? Zone::Kind::written : Zone::Kind::unwritten,
          low,
          high - low,
          range.exceptions.get(),
          may_race,
          range.shift};
}

const base::ShadowRange& Recorder::range_at(std::uintptr_t address) {
  const auto known = ranges_.upper_bound(address);
  if (known != ranges_.end() && known->second.low <= address) return known->second;
  const base::ShadowRange found = launch_.watch.range_at(address);
  return ranges_.emplace_hint(known, found.high, found)->second;
}

}  // namespace pitchwise::ptx
