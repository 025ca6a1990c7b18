#include "ptx/watch/recorder.hpp"

#include <bit>

namespace pitchwise::ptx {
namespace {

using Violation = base::Violation::Kind;

std::uintptr_t number_of(const std::byte* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

// How many cells, from the first on, go up by `step`.
std::size_t progression(std::span<const std::uint64_t> cells, std::uint64_t step) {
  constexpr std::size_t group = 16;  // compared at once, in vectors
  std::size_t count = 0;
  std::uint64_t wanted = cells[0];
  for (; count + group <= cells.size() && cells[count + group - 1] == wanted + ((group - 1) * step);
       count += group) {
    std::uint64_t differences = 0;
    for (std::size_t i = 0; i < group; ++i) differences |= cells[count + i] ^ (wanted + (i * step));
    if (differences != 0) break;
    wanted += group * step;
  }
  for (; count < cells.size() && cells[count] == wanted; wanted += step) ++count;
  return count;
}

}  // namespace

void services::record(const BlockInfo* info, std::uint32_t access, std::uintptr_t address,
                      std::uint32_t thread) noexcept {
  info->recorder->record(*info, access, address, thread);
}

Recorder::Recorder(const CompiledKernel& kernel, const std::byte* parameters,
                   const base::Watch& watch, WrittenBytes& written)
    : kernel_(kernel), parameters_(parameters), watch_(watch), written_(written) {
  cursors_.reserve(kernel.accesses.size());
  for (const MemoryAccess& access : kernel.accesses) {
    cursors_.push_back({access, static_cast<unsigned>(std::countr_zero(access.bytes))});
  }
}

// Each parked block has its own shared and local memory, so cached zones are dropped when the block
// changes.
inline void Recorder::enter(const BlockInfo& block) {
  if (std::exchange(block_, &block) == &block) return;
  for (Cursor& cursor : cursors_) cursor.zone = {};
}

inline void Recorder::add(Cursor& cursor, Run run) {
  const std::size_t bytes = cursor.access.bytes;
  if (cursor.zone.kind == Zone::Kind::written && (run.address & (bytes - 1)) == 0 &&
      cursor.zone.holds(run.address, run.count * bytes)) [[likely]] {
    return cursor.summary->elements.add(run.address >> cursor.log_bytes, run.count);
  }
  add_anywhere(cursor, run);
}

void Recorder::record(const BlockInfo& block, std::uint32_t access, std::uintptr_t address,
                      std::uint32_t thread) noexcept try {
  enter(block);
  add(cursors_[access], {address, thread, 1});
} catch (...) {
  error_ = std::current_exception();
}

void Recorder::drain(const BlockInfo& block, const LoggedAccesses& logged) noexcept try {
  enter(block);
  const auto column = [&, cells = column_cells(kernel_.variant.block)](std::size_t number) {
    return std::span(block.log + (number * cells), base::volume(block.block));
  };
  for (const std::uint32_t access : logged.global)
    drain_column(cursors_[access], column(column_of(access)));
  const std::span violators = column(shared_violation_column);
  if (logged.shared.empty() ||
      (violators[0] == no_address && progression(violators, 0) == violators.size()))
    return;
  std::ranges::fill(violators, no_address);
  for (const std::uint32_t access : logged.shared)
    drain_column(cursors_[access], column(column_of(access)));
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

void Recorder::drain_column(Cursor& cursor, std::span<std::uint64_t> cells) {
  for (std::uint32_t thread = 0; thread < cells.size();) {
    const std::span rest = cells.subspan(thread);
    const std::uint64_t step = rest.size() > 1 ? rest[1] - rest[0] : 1;
    const bool advances = step == cursor.access.bytes;
    const auto count =
        static_cast<std::uint32_t>(advances || step == 0 ? progression(rest, step) : 1);
    if (rest[0] != no_address) add(cursor, {rest[0], thread, advances ? count : 1});
    thread += count;
  }
  std::ranges::fill(cells, no_address);
}

void Recorder::add_anywhere(Cursor& cursor, Run run) {
  if (!cursor.summary) cursor.summary = std::make_unique<AccessSummary>();
  const std::size_t bytes = cursor.access.bytes;
  const std::uintptr_t origin = cursor.access.is_shared ? 0 : number_of(block_->shared);
  while (run.count > 0) {
    Zone& zone = cursor.zone;
    if (!cursor.access.is_shared && !zone.holds(run.address)) zone = zone_at(run.address);
    Run part{run.address, run.thread, 1};
    if (cursor.access.is_shared || zone.kind == Zone::Kind::shared) {
      check_shared(cursor, {run.address - origin, run.thread, 1});
    } else if ((run.address & (bytes - 1)) == 0 && zone.holds(run.address, bytes)) {
      const std::uintptr_t room = (zone.size - (run.address - zone.low)) >> cursor.log_bytes;
      part.count = static_cast<std::uint32_t>(std::min<std::uintptr_t>(run.count, room));
      add_in_zone(cursor, part);
    } else if (zone.kind != Zone::Kind::local_or_parameters) {
      add_by_bytes(cursor, part);
    }
    run = {run.address + (part.count * bytes), run.thread + part.count, run.count - part.count};
  }
}

inline bool Recorder::any_written(const Zone& zone, std::uintptr_t address, std::size_t bytes) {
  return (zone.exceptions != nullptr && zone.exceptions->has_any(address, bytes)) ||
         written_.has_any(address, bytes);
}

void Recorder::add_in_zone(Cursor& cursor, Run run) {
  if (cursor.zone.kind == Zone::Kind::local_or_parameters) return;
  if (cursor.zone.kind == Zone::Kind::forbidden)
    return note_violation(cursor, Violation::forbidden, run);
  cursor.summary->elements.add(run.address >> cursor.log_bytes, run.count);
  if (cursor.zone.kind == Zone::Kind::written) return;
  const std::size_t bytes = cursor.access.bytes;
  if (cursor.access.needs_value &&
      (run.count == 1 || !written_.has_all(run.address, run.count * bytes))) {
    for (std::uint32_t i = 0; i < run.count; ++i) {
      const Run one{run.address + (i * bytes), run.thread + i, 1};
      if (any_written(cursor.zone, one.address, bytes)) continue;
      note_violation(cursor, Violation::unwritten, one);
      break;
    }
  }
  if (cursor.access.writes()) written_.add(run.address, run.count * bytes);
}

void Recorder::add_by_bytes(Cursor& cursor, Run one) {
  const MemoryAccess& access = cursor.access;
  if (one.address % access.bytes != 0) note_violation(cursor, Violation::misaligned, one);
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
    if (access.writes()) written_.add(byte, 1);
  }
  if (access.needs_value && unwritten == access.bytes)
    note_violation(cursor, Violation::unwritten, one);
}

void Recorder::check_shared(Cursor& cursor, Run one) {
  const Zone whole{Zone::Kind::shared, 0, block_->shared_bytes};
  if (!whole.holds(one.address, cursor.access.bytes))
    note_violation(cursor, Violation::outside_shared, one, true);
  if ((one.address & (cursor.access.bytes - 1)) != 0)
    note_violation(cursor, Violation::misaligned, one, true);
}

void Recorder::note_violation(Cursor& cursor, Violation kind, Run one, bool in_shared) {
  auto& violations = cursor.summary->violations;
  if (violations.contains(kind)) return;
  violations[kind] = {kind,
                      {},
                      block_->index,
                      coordinates_of(one.thread, block_->block),
                      one.address,
                      cursor.access.bytes,
                      in_shared ? std::optional(block_->shared_bytes) : std::nullopt};
}

Recorder::Zone Recorder::zone_at(std::uintptr_t address) {
  const std::array<Zone, 3> own{{
      {Zone::Kind::shared, number_of(block_->shared) - least_guard,
       block_->shared_bytes + (2 * least_guard)},
      {Zone::Kind::local_or_parameters, number_of(block_->stacks),
       kernel_.stack_bytes * base::volume(block_->block)},
      {Zone::Kind::local_or_parameters, number_of(parameters_), kernel_.info.parameter_bytes},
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
  return {kind == Kind::written ? Zone::Kind::written : Zone::Kind::unwritten, low, high - low,
          range.exceptions.get()};
}

const base::ShadowRange& Recorder::range_at(std::uintptr_t address) {
  const auto known = ranges_.upper_bound(address);
  if (known != ranges_.end() && known->second.low <= address) return known->second;
  const base::ShadowRange found = watch_.range_at(address);
  return ranges_.emplace_hint(known, found.high, found)->second;
}

}  // namespace pitchwise::ptx
