#include "runtime/virtual_memory.hpp"

#include "base/shared_file.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::runtime {
namespace {

using base::Protection;

std::shared_ptr<Allocation> range_around(const Backend& backend, plan::Address start,
                                         std::size_t size) {
  auto range = backend.allocations.find(start);
  if (!range || !range->mappings)
    refuse(Status::invalid_value, "{:#x} is in no reserved range", start);
  if (size == 0 || size > range->end() - start) {
    refuse(Status::invalid_value, "{} bytes at {:#x} are no part of {} ({} bytes)", size, start,
           describe(*range), range->size);
  }
  return range;
}

std::vector<std::shared_ptr<Mapping>> whole_mappings(const Allocation& range, plan::Bounds bytes) {
  std::vector<std::shared_ptr<Mapping>> found;
  for (plan::Address next = bytes.low; next < bytes.high; next = found.back()->allocation->end()) {
    found.push_back(range.mappings->find({next, next + 1}));
    if (!found.back()) refuse_at(next, Status::invalid_value, "{:#x} is not mapped", next);
    const Allocation& mapped = *found.back()->allocation;
    if (mapped.start != next || mapped.end() > bytes.high) {
      refuse(Status::invalid_value, "{} bytes at {:#x} take only a part of {} ({} bytes)",
             bytes.high - bytes.low, bytes.low, describe(mapped), mapped.size);
    }
  }
  return found;
}

// A kernel that loses its memory only faults, but a copy would end the process.
void await_running_copies(Backend& backend) {
  await(backend.busy_streams.unfinished_work(), WaitMode::until_stalled, Guarantee::none);
}

Protection most_granted(const Mapping& mapping) {
  Protection most = Protection::none;
  for (const auto& [device, protection] : mapping.grants) most = std::max(most, protection);
  return most;
}

}  // namespace

PhysicalMemory::PhysicalMemory(Device& device, std::size_t size, bool is_exportable) {
  device.make_room(size);
  adopt(device, size, take_pages(device.backend(), size),
        is_exportable ? base::SharedFile::create(file_size_for(size, device.ordinal())) : nullptr);
  allocation_->backing_size = size;
  device.charge(Kind::device, size);
}

PhysicalMemory::PhysicalMemory(Device& device, std::size_t size,
                               std::shared_ptr<const base::SharedFile> file) {
  adopt(device, size, take_pages(device.backend(), size), std::move(file));
  notify(&Observer::shared, *allocation_);
}

void PhysicalMemory::adopt(Device& device, std::size_t size, Backing pages,
                           std::shared_ptr<const base::SharedFile> file) {
  const plan::Address start = plan::address_of(pages.get());
  file ? file->map_at(start, size) : base::map_shared(start, size);
  allocation_ = std::make_shared<Allocation>(Allocation{.size = size,
                                                        .device = &device,
                                                        .start = start,
                                                        .id = fresh_id(),
                                                        .api = Api::vendor,
                                                        .backing = std::move(pages),
                                                        .noun = "physical memory",
                                                        .file = std::move(file)});
  announce(*allocation_);
}

PhysicalMemory::~PhysicalMemory() {
  notify(&Observer::released, *allocation_);
  allocation_->device->refund(Kind::device, allocation_->backing_size);
}

plan::Address reserve_range(Device& device, std::size_t size, std::size_t alignment) {
  Backing pages = take_pages(device.backend(), size, alignment);
  const plan::Address start = plan::address_of(pages.get());
  base::protect(start, size, Protection::none);
  add_allocation({.size = size,
                  .device = &device,
                  .api = Api::vendor,
                  .backing = std::move(pages),
                  .noun = "reserved range",
                  .mappings = std::make_shared<Mappings>(plan::Bounds{start, start + size})});
  return start;
}

void free_range(Backend& backend, plan::Address start, std::size_t size) {
  const auto range = range_around(backend, start, size);
  if (size != range->size) {
    refuse(Status::invalid_value, "{} bytes at {:#x} are not all of {} ({} bytes)", size, start,
           describe(*range), range->size);
  }
  if (const auto left = range->mappings->find({start, start + size}))
    refuse(Status::invalid_value, "{} has not been unmapped", describe(*left->allocation));
  release(range);
}

void map_memory(plan::Address start, std::size_t size,
                const std::shared_ptr<PhysicalMemory>& memory) {
  const std::shared_ptr<Allocation>& physical = memory->allocation();
  const auto range = range_around(physical->device->backend(), start, size);
  if (size > physical->size)
    refuse(Status::invalid_value, "{} bytes are to be mapped, but the memory has {}", size,
           physical->size);
  if (const auto other = range->mappings->find({start, start + size})) {
    refuse(Status::invalid_value, "{} bytes at {:#x} overlap {} ({} bytes)", size, start,
           describe(*other->allocation), other->allocation->size);
  }
  base::alias_pages(physical->start, start, size);
  base::protect(start, size, Protection::none);
  const auto mapped = std::make_shared<Allocation>(Allocation{.size = size,
                                                              .device = physical->device,
                                                              .start = start,
                                                              .id = fresh_id(),
                                                              .api = Api::vendor,
                                                              .noun = "mapping",
                                                              .physical = physical});
  range->mappings->add(std::make_shared<Mapping>(Mapping{memory, mapped}));
  announce(*mapped);
}

void unmap_memory(Backend& backend, plan::Address start, std::size_t size) {
  const auto range = range_around(backend, start, size);
  const auto mappings = whole_mappings(*range, {start, start + size});
  for (const auto& mapping : mappings) {
    range->mappings->remove(*mapping);
    notify(&Observer::freed, *mapping->allocation, std::nullopt);
    notify(&Observer::released, *mapping->allocation);
  }
  await_running_copies(backend);
  base::map_private(start, size, Protection::none);
}

void grant_access(Backend& backend, plan::Address start, std::size_t size,
                  std::span<const std::pair<int, Protection>> grants) {
  const auto range = range_around(backend, start, size);
  for (const auto& mapping : whole_mappings(*range, {start, start + size})) {
    const Protection before = most_granted(*mapping);
    for (const auto& [device, protection] : grants) mapping->grants[device] = protection;
    const Protection after = most_granted(*mapping);
    if (after < before) {
      range->mappings->allow(*mapping, after);
      await_running_copies(backend);
    }
    base::protect(mapping->allocation->start, mapping->allocation->size, after);
    range->mappings->allow(*mapping, after);
  }
}

std::shared_ptr<Mapping> mapping_at(const Backend& backend, plan::Address address) {
  const auto range = backend.allocations.find(address);
  return range && range->mappings ? range->mappings->find({address, address + 1}) : nullptr;
}

}  // namespace pitchwise::runtime
