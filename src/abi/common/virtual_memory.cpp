#include "abi/common/virtual_memory.hpp"

#include <bit>

#include "abi/common/devices.hpp"
#include "base/shared_file.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::abi {
namespace {

using runtime::PhysicalMemory;

constexpr unsigned pinned_memory_type = 1;
// By base::Protection.
constexpr std::array<unsigned, 3> flags_by_protection{0, 1, read_write_access};

std::size_t granule() { return std::max(dialect().memory.granularity, base::page_size()); }

void check_multiple(std::size_t value, std::size_t unit, const char* name) {
  if (value % unit != 0)
    refuse(Status::invalid_value, "the {} ({:#x}) is no multiple of {:#x}", name, value, unit);
}

void check_granules(std::size_t size, std::size_t unit) {
  if (size == 0) refuse(Status::invalid_value, "the size is 0");
  check_multiple(size, unit, "size");
}

runtime::Device& device_in(const Location& location) {
  if (location.type == Location::host || location.type == Location::host_numa)
    refuse(Status::not_supported, "virtual memory cannot lie on the host, or be opened to it");
  if (location.type != Location::device)
    refuse(Status::invalid_value, "location type {} is not that of a device", location.type);
  return device_at(location.id);
}

void check_handle_type(unsigned type) {
  if (type == descriptor_handle_type) return;
  refuse(type == 0 ? Status::invalid_value : Status::not_supported,
         "handle type {:#x} is not that of a file descriptor", type);
}

runtime::Device& device_for(const MemoryProperties* properties) {
  const MemoryProperties& wanted = required(properties, "the properties");
  if (wanted.type != pinned_memory_type)
    refuse(Status::invalid_value, "allocation type {} is not pinned (1)", wanted.type);
  return device_in(wanted.location);
}

std::shared_ptr<PhysicalMemory> memory_for(Handle handle) {
  return look_up(tables().memories, handle, "memory handle");
}

Handle add_reference(const std::shared_ptr<PhysicalMemory>& memory) {
  ++memory->references;
  return tables().memories.add_owned(memory);
}

// By inode. Memory that is imported twice, or by its own process, is still one to the checker.
std::weak_ptr<PhysicalMemory>& memory_in(const base::SharedFile& file) {
  static auto* const known = new std::map<std::uint64_t, std::weak_ptr<PhysicalMemory>>;
  if (std::has_single_bit(known->size()))
    std::erase_if(*known, [](const auto& each) { return each.second.expired(); });
  return (*known)[file.name().inode];
}

}  // namespace

unsigned access_of(const runtime::Mapping& mapping, int device) {
  const auto grant = mapping.grants.find(device);
  return grant != mapping.grants.end()
             ? flags_by_protection[static_cast<std::size_t>(grant->second)]
             : 0;
}

void get_granularity(std::size_t* granularity, const MemoryProperties* properties,
                     unsigned option) {
  std::size_t& out = required(granularity, "the output");
  device_for(properties);
  check_flags(option, 1);
  out = granule();
}

void reserve_addresses(Address* start, std::size_t size, std::size_t alignment, Address wanted,
                       unsigned long long flags) {
  Address& out = required(start, "the output");
  check_flags(flags, 0);
  check_granules(size, base::page_size());
  check_multiple(wanted, base::page_size(), "address");
  if (std::popcount(alignment) > 1)
    refuse(Status::invalid_value, "the alignment ({}) is no power of two", alignment);
  out = runtime::reserve_range(device_at(0), size, std::max(alignment, granule()));
}

void free_addresses(Address start, std::size_t size) {
  runtime::free_range(backend(), start, size);
}

void create_memory(Handle* memory, std::size_t size, const MemoryProperties* properties,
                   unsigned long long flags) {
  Handle& out = required(memory, "the output");
  runtime::Device& device = device_for(properties);
  check_flags(flags, 0);
  check_granules(size, granule());
  const bool is_exportable = properties->requestedHandleTypes != 0;
  if (is_exportable) check_handle_type(properties->requestedHandleTypes);
  if (properties->allocFlags.usage != 0)
    refuse(Status::not_supported, "usage {:#x} is for sparse arrays or decompression",
           properties->allocFlags.usage);
  if (properties->allocFlags.compressionType > 1) {
    refuse(Status::invalid_value, "compression type {} is unknown",
           properties->allocFlags.compressionType);
  }
  out = add_reference(std::make_shared<PhysicalMemory>(device, size, is_exportable));
}

void retain_memory(Handle* memory, Address pointer) {
  Handle& out = required(memory, "the output");
  const auto mapping = runtime::mapping_at(backend(), pointer);
  if (!mapping) refuse(Status::invalid_value, "{:#x} is in no mapping", pointer);
  out = add_reference(mapping->memory);
}

void release_memory(Handle memory) {
  if (--memory_for(memory)->references == 0) tables().memories.remove(memory);
}

void get_memory_properties(MemoryProperties* properties, Handle memory) {
  const runtime::AllocationRef found = memory_for(memory)->allocation();
  required(properties, "the output") = {pinned_memory_type,
                                        found->file ? descriptor_handle_type : 0,
                                        {Location::device, found->device->ordinal()},
                                        nullptr,
                                        {}};
}

void export_memory(int* descriptor, Handle memory, unsigned type, unsigned long long flags) {
  int& out = required(descriptor, "the output");
  const auto found = memory_for(memory);
  check_handle_type(type);
  check_flags(flags, 0);
  const auto& file = found->allocation()->file;
  if (!file) refuse(Status::invalid_value, "the memory was created without that handle type");
  out = file->duplicate();
  memory_in(*file) = found;
  runtime::notify(&runtime::Observer::shared, *found->allocation());
}

void import_memory(Handle* memory, const int* descriptor, unsigned type) {
  Handle& out = required(memory, "the output");
  check_handle_type(type);
  const int number = dialect().memory.imports_through_pointer
                         ? required(descriptor, "the descriptor's address")
                         : static_cast<int>(plan::address_of(descriptor));
  const auto file = base::SharedFile::open(number);
  std::weak_ptr<PhysicalMemory>& known = memory_in(*file);
  std::shared_ptr<PhysicalMemory> found = known.lock();
  if (!found) {
    const std::size_t device = file->size() % base::page_size();
    known = found = std::make_shared<PhysicalMemory>(device_at(static_cast<int>(device)),
                                                     file->size() - device, file);
  }
  out = add_reference(found);
}

void map_memory(Address start, std::size_t size, std::size_t offset, Handle memory,
                unsigned long long flags) {
  const auto found = memory_for(memory);
  check_flags(flags, 0);
  if (offset != 0) refuse(Status::invalid_value, "the offset ({}) is not 0", offset);
  check_granules(size, granule());
  check_multiple(start, granule(), "address");
  runtime::map_memory(start, size, found);
}

void unmap_memory(Address start, std::size_t size) {
  runtime::unmap_memory(backend(), start, size);
}

void set_access(Address start, std::size_t size, const AccessDescriptor* list, std::size_t count) {
  if (count == 0) refuse(Status::invalid_value, "the list is empty");
  std::vector<std::pair<int, base::Protection>> grants;
  for (const AccessDescriptor& access : std::span(&required(list, "the list"), count)) {
    const auto* const known = std::ranges::find(flags_by_protection, access.flags);
    if (known == flags_by_protection.end())
      refuse(Status::invalid_value, "access {} is not 0, 1 or 3", access.flags);
    grants.emplace_back(device_in(access.location).ordinal(),
                        static_cast<base::Protection>(known - flags_by_protection.begin()));
  }
  runtime::grant_access(backend(), start, size, grants);
}

void get_access(unsigned long long* flags, const Location* location, Address pointer) {
  unsigned long long& out = required(flags, "flags");
  const int device = device_in(required(location, "location")).ordinal();
  const auto mapping = runtime::mapping_at(backend(), pointer);
  if (!mapping) refuse(Status::invalid_value, "{:#x} is in no mapping", pointer);
  out = access_of(*mapping, device);
}

}  // namespace pitchwise::abi
