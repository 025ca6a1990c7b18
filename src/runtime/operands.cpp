#include "runtime/operands.hpp"

#include <fmt/format.h>

#include "base/pages.hpp"
#include "runtime/device.hpp"
#include "runtime/mappings.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"

namespace pitchwise::runtime {
namespace {

using plan::Address;
using plan::Side;

const char* name_of(Side side) { return side == Side::source ? "source" : "destination"; }

[[noreturn]] void refuse_overrun(AllocationLookup& lookup, const std::string& what, Address end,
                                 const Allocation& allocation, const std::string& pitch) {
  std::string boundary;
  if (const auto next = lookup.at(allocation.end())) {
    boundary = fmt::format("; {} starts at the boundary {:#x}, and no operand may span two",
                           describe(*next), allocation.end());
  }
  base::fail_at(allocation.start, ErrorCode::out_of_bounds,
                "{} ends {} bytes past {} ({} bytes{}){}", what, end - allocation.end(),
                describe(allocation), allocation.size, pitch, boundary);
}

[[noreturn, gnu::cold]] void refuse_rows(AllocationLookup& lookup, Side side,
                                         const plan::Placed& placed, const plan::Extent& extent,
                                         const Allocation& allocation) {
  Address end = placed.start + extent.width;
  if (extent.height == 1 && extent.depth == 1) {
    refuse_overrun(
        lookup,
        fmt::format("the {} ({} bytes at {:#x})", name_of(side), extent.width, placed.start), end,
        allocation, "");
  }
  // How many strides from `from` it takes to pass the allocation's end.
  const auto steps_past = [&](Address from, std::ptrdiff_t stride) -> std::size_t {
    return from > allocation.end() ? 0 : ((allocation.end() - from) / base::magnitude(stride)) + 1;
  };
  const std::size_t slice =
      steps_past(plan::stepped(end, extent.height - 1, placed.pitch), placed.slice_pitch);
  end = plan::stepped(end, slice, placed.slice_pitch);
  const std::size_t row = steps_past(end, placed.pitch);
  refuse_overrun(
      lookup,
      fmt::format("row {}{} of the {}", row,
                  extent.depth > 1 ? fmt::format(" of slice {}", slice) : "", name_of(side)),
      plan::stepped(end, row, placed.pitch), allocation, fmt::format(", pitch {}", placed.pitch));
}

// Null for pageable memory.
AllocationRef allocation_for(AllocationLookup& lookup, const char* name, DeclaredMemory claim,
                             Address base, plan::Bounds bounds) {
  if (AllocationRef allocation = lookup.at(base)) return allocation;
  const std::size_t size = bounds.high - bounds.low;
  if (lookup.reserves(bounds)) {
    base::fail_at(
        base, ErrorCode::out_of_bounds,
        "the {} ({} bytes at {:#x}) lies in device memory that was freed or never allocated", name,
        size, bounds.low);
  }
  if (claim == DeclaredMemory::device ||
      (claim == DeclaredMemory::device_or_mapped && !base::is_mapped(bounds.low, size))) {
    base::fail_at(base, ErrorCode::invalid_value,
                  "the {} ({} bytes at {:#x}) is not in any allocation or registered range", name,
                  size, bounds.low);
  }
  return nullptr;
}

// The vendors go by look-up, and mostly let these pass.
void note_false_claim(Side side, DeclaredMemory claim, const Allocation* allocation) {
  if (claim == DeclaredMemory::host && allocation != nullptr && allocation->api == Api::vendor &&
      is_budgeted(allocation->kind)) {
    note_misuse(fmt::format("the {} is said to be host memory, but lies in {}", name_of(side),
                            describe(*allocation)));
  } else if (names_device(claim) && allocation == nullptr) {
    note_misuse(fmt::format("the {} is said to be device memory, but is pageable host memory",
                            name_of(side)));
  }
}

}  // namespace

void check_mapped(const Allocation& range, const plan::RegionRef& region, Side side,
                  const char* name) {
  const std::string obstacle = obstacle_to(range, region, side);
  if (obstacle.empty()) return;
  base::fail_at(region.start(side), ErrorCode::out_of_bounds, "the {} lies in {}, where {}",
                name != nullptr ? name : name_of(side), describe(range), obstacle);
}

AllocationRef DeviceLookup::at(Address address) {
  const Backend& backend = device_.backend();
  if (AllocationRef own = allocation_at(address)) {
    if (&own->device->backend() != &backend) backend.check_reaches(*own);
    return own;
  }
  const auto next = foreign_by_end_.upper_bound(address);
  if (next != foreign_by_end_.end() && next->second->start <= address) return next->second;
  const auto foreign = backend.foreign_at(address);
  if (!foreign) return nullptr;
  foreign->device = &device_;
  return foreign_by_end_[foreign->end()] = foreign;
}

bool DeviceLookup::reserves(plan::Bounds range) const {
  return std::ranges::any_of(backends(),
                             [&](const Backend* each) { return each->reserves(range); });
}

const Allocation* Operands::find(Side side, DeclaredMemory claim, Address base,
                                 plan::Bounds bounds) {
  AllocationRef& allocation = allocations_[index(side)];
  // Entries of a batch mostly lie in the allocation of the entry before.
  if (!allocation || base < allocation->start || base >= allocation->end()) {
    allocation = allocation_for(lookup_, name_of(side), claim, base, bounds);
    const bool is_plain = allocation && !allocation->is_sparse();
    plain_[index(side)] =
        is_plain ? plan::Bounds{allocation->start, allocation->end()} : plan::Bounds{};
  }
  if (side == Side::source) {
    source_claim_ = claim;
  } else if (!allocation && !allocations_[0] &&
             (names_device(claim) || names_device(source_claim_))) {
    base::fail(ErrorCode::invalid_value,
               "the copy names device memory, but neither end lies in any allocation");
  }
  if (observed()) note_false_claim(side, claim, allocation.get());
  return allocation.get();
}

void Operands::bind(Side side, DeclaredMemory claim, Address base, const plan::Placed& placed,
                    const plan::Extent& extent) {
  const Address last_slice = plan::stepped(placed.start, extent.depth - 1, placed.slice_pitch);
  const Address end = plan::stepped(last_slice, extent.height - 1, placed.pitch) + extent.width;
  const Allocation* allocation = find(side, claim, base, {placed.start, end});
  if (allocation == nullptr) return;
  if (end > allocation->end()) refuse_rows(lookup_, side, placed, extent, *allocation);
  if (!allocation->is_sparse()) return;
  const std::array<plan::Axis, 2> axes{{{extent.height, placed.pitch, placed.pitch},
                                        {extent.depth, placed.slice_pitch, placed.slice_pitch}}};
  check_mapped(*allocation, {placed.start, placed.start, extent.width, axes}, side);
}

void Operands::bind_hull(Side side, plan::Bounds bounds) {
  const Allocation* allocation = find(side, DeclaredMemory::anything, bounds.low, bounds);
  if (allocation == nullptr || bounds.high <= allocation->end()) return;
  refuse_rows(lookup_, side, {bounds.low, 0, 0}, {bounds.high - bounds.low, 1, 1}, *allocation);
}

void Operands::bind(Side side, const plan::RegionRef& region) {
  const plan::Bounds bounds = region.bounds(side);
  const Allocation* allocation = find(side, DeclaredMemory::anything, bounds.low, bounds);
  if (allocation != nullptr && allocation->is_sparse()) check_mapped(*allocation, region, side);
  if (allocation == nullptr || bounds.high <= allocation->end()) return;
  if (region.axes.size() == 1 && region.axes[0].stride(side) > 0) {
    refuse_rows(lookup_, side, {bounds.low, region.axes[0].stride(side), 0},
                {region.width, region.axes[0].extent, 1}, *allocation);
  }
  bind_hull(side, bounds);
}

plan::Placed Operands::bind(Side side, const Array& array, std::size_t x, std::size_t y,
                            std::size_t z, const plan::Extent& extent) {
  const auto check = [&](std::size_t first, std::size_t count, std::size_t limit,
                         const char* what) {
    if (first <= limit && count <= limit - first) return;
    base::fail_at(array.allocation->start, ErrorCode::out_of_bounds,
                  "the {} takes {} {} from number {}, but its array has {}", name_of(side), count,
                  what, first, limit);
  };
  check(x, extent.width, array.row_bytes(), "bytes of a row");
  check(y, extent.height, array.rows(), "rows");
  check(z, extent.depth, array.slices(), "slices");
  allocations_[index(side)] = array.allocation;
  plain_[index(side)] = {};
  static constexpr plan::FieldNames names{"pitch", "rows", "x", "y", "width", "height"};
  return plan::place({array.allocation->start, x, y, z, array.row_bytes(), array.rows()}, extent,
                     plan::Offsets::within_pitch, names);
}

const Array& Operands::array(Side side, Handle handle) const {
  const Array* array = lookup_.array(handle);
  if (array == nullptr) {
    base::fail(ErrorCode::invalid_value, "the {} ({:#x}) is not a live array", name_of(side),
               handle);
  }
  return *array;
}

Word word_at(Address address, std::size_t size, DeclaredMemory claim, AllocationLookup& lookup) {
  if (address == 0 || address % size != 0 || !plan::fits_after(address, size)) {
    refuse(Status::invalid_value, "{:#x} is not the address of an aligned {}-byte word", address,
           size);
  }
  AllocationRef allocation =
      allocation_for(lookup, "word", claim, address, {address, address + size});
  if (allocation && address + size > allocation->end()) {
    refuse_overrun(lookup, fmt::format("the word at {:#x}", address), address + size, *allocation,
                   "");
  }
  if (allocation && allocation->is_sparse())
    check_mapped(*allocation, {address, address, size, {}}, Side::source, "word");
  return {address, size, std::move(allocation)};
}

}  // namespace pitchwise::runtime
