// Memory and addresses apart, for a back end whose addresses are the host's. Sizes and addresses
// are multiples of a page. All of it throws Error, and then changes nothing.
#pragma once

#include <span>

#include "runtime/device.hpp"
#include "runtime/handles.hpp"
#include "runtime/mappings.hpp"

namespace pitchwise::runtime {

/// Made and destroyed under the runtime's lock. It has addresses of its own that no caller learns;
/// for observers they stand for those of all its mappings.
class PhysicalMemory {
 public:
  PhysicalMemory(Device& device, std::size_t size, bool is_exportable);
  /// What another process has exported. It does not count against the device's memory here.
  PhysicalMemory(Device& device, std::size_t size, std::shared_ptr<const base::SharedFile> file);
  ~PhysicalMemory();
  PhysicalMemory(const PhysicalMemory&) = delete;
  PhysicalMemory& operator=(const PhysicalMemory&) = delete;

  [[nodiscard]] const std::shared_ptr<Allocation>& allocation() const { return allocation_; }

  Handle handle = 0;
  /// How often the caller has yet to release the handle.
  std::size_t references = 0;

 private:
  void adopt(Device& device, std::size_t size, Backing pages,
             std::shared_ptr<const base::SharedFile> file);

  std::shared_ptr<Allocation> allocation_;
};

/// The size of an exportable memory's file, less the memory's, tells the device.
constexpr std::size_t file_size_for(std::size_t size, int device) {
  return size + static_cast<std::size_t>(device);
}

plan::Address reserve_range(Device& device, std::size_t size, std::size_t alignment);
/// It must have no mappings.
void free_range(Backend& backend, plan::Address start, std::size_t size);

/// Maps the first bytes of the memory, with no access yet.
void map_memory(plan::Address start, std::size_t size,
                const std::shared_ptr<PhysicalMemory>& memory);

// These take whole mappings with no holes between them. They may let go of the runtime's lock, to
// let copies finish that have started. Other work that has lost its access fails when it runs.
void unmap_memory(Backend& backend, plan::Address start, std::size_t size);
/// Any device may use memory to which one has access.
void grant_access(Backend& backend, plan::Address start, std::size_t size,
                  std::span<const std::pair<int, base::Protection>> grants);

/// Null if the address is not mapped.
std::shared_ptr<Mapping> mapping_at(const Backend& backend, plan::Address address);

}  // namespace pitchwise::runtime
