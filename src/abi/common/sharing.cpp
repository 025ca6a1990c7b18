#include "abi/common/sharing.hpp"

#include <bit>

#include "abi/common/memory.hpp"
#include "abi/common/pointers.hpp"
#include "base/checked.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::abi {
namespace {

using base::SharedFile;

// What an IpcHandle holds.
struct Exported {
  static constexpr std::uint64_t memory = 0x3179'726f'6d65'6d50;
  static constexpr std::uint64_t event = 0x3174'6e65'7665'5f50;

  std::uint64_t kind;
  SharedFile::Name file;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;
  std::array<std::uint64_t, 2> unused{};
};

Exported read_handle(const IpcHandle& handle, std::uint64_t kind) {
  const auto exported = std::bit_cast<Exported>(handle);
  if (exported.kind != kind) {
    refuse(Status::invalid_value, "the handle is not one that a software device has made for {}",
           kind == Exported::event ? "an event" : "memory");
  }
  if (exported.file.is_own())
    refuse(Status::invalid_context, "a process cannot open its own handle");
  return exported;
}

struct Import {
  std::weak_ptr<runtime::Allocation> allocation;
  std::size_t openings = 0;
};

// By the context's id and the file's inode.
std::map<std::pair<std::uint64_t, std::uint64_t>, Import>& imports() {
  static auto* const instance = new std::map<std::pair<std::uint64_t, std::uint64_t>, Import>;
  return *instance;
}

std::shared_ptr<runtime::Allocation> import_allocation(const Exported& exported,
                                                       const runtime::Context& context) {
  const auto file = SharedFile::open(exported.file);
  if (exported.offset >= exported.size || exported.size > file->size())
    refuse(Status::invalid_value, "the handle names byte {} of {}, and the memory has {}",
           exported.offset, exported.size, file->size());
  runtime::Backing pages = runtime::take_pages(backend(), file->size());
  file->map_at(plan::address_of(pages.get()), file->size());
  auto allocation = runtime::add_allocation({.size = exported.size,
                                             .device = &context.device,
                                             .context = &context,
                                             .api = runtime::Api::vendor,
                                             .backing = std::move(pages),
                                             .noun = "imported allocation",
                                             .is_imported = true,
                                             .file = file});
  runtime::notify(&runtime::Observer::shared, *allocation);
  return allocation;
}

}  // namespace

bool can_export(const runtime::Allocation& allocation) {
  // The others have no context.
  return allocation.kind == runtime::Kind::device && allocation.context != nullptr &&
         !allocation.of_module && !allocation.is_imported && !allocation.heap;
}

void get_memory_handle(IpcHandle* handle, Address pointer) {
  IpcHandle& out = required(handle, "the output");
  live_context();
  const auto allocation = known_allocation(pointer);
  if (!can_export(*allocation))
    refuse(Status::invalid_value, "{} is not plain device memory of this process",
           describe(*allocation));
  if (!allocation->file) {
    const std::size_t size = base::round_up(allocation->size, base::page_size());
    const auto file = SharedFile::create(size);
    file->take_over(allocation->start, size);
    allocation->backing = runtime::make_remappable(allocation->backing, size);
    allocation->file = file;
    runtime::notify(&runtime::Observer::shared, *allocation);
  }
  out = std::bit_cast<IpcHandle>(
      Exported{Exported::memory, allocation->file->name(), allocation->size,
               dialect().memory.exports_keep_offsets ? pointer - allocation->start : 0});
}

void open_memory_handle(Address* pointer, IpcHandle handle, unsigned flags) {
  Address& out = required(pointer, "the output");
  check_flags(flags, 1);
  const Exported exported = read_handle(handle, Exported::memory);
  const auto& context = live_context();
  const std::pair key(current_context().id, exported.file.inode);
  const auto known = imports().find(key);
  auto allocation = known != imports().end() ? known->second.allocation.lock() : nullptr;
  if (!allocation) allocation = import_allocation(exported, *context);
  imports()[key].allocation = allocation;
  ++imports()[key].openings;
  out = allocation->start + exported.offset;
}

void close_memory_handle(Address pointer) {
  const auto allocation = vendor_allocation_at(pointer);
  const auto known = std::ranges::find_if(
      imports(), [&](const auto& each) { return each.second.allocation.lock() == allocation; });
  if (!allocation || known == imports().end() ||
      (pointer != allocation->start && !dialect().memory.exports_keep_offsets))
    runtime::refuse_at(pointer, Status::invalid_value,
                       "{:#x} is not what opening a handle has given, or it has been closed",
                       pointer);
  if (--known->second.openings > 0) return;
  imports().erase(known);
  wait_and_free(allocation);
}

void get_event_handle(IpcHandle* handle, Handle event) {
  IpcHandle& out = required(handle, "the output");
  const auto found = event_for(event);
  if (!found->may_be_shared)
    refuse(Status::invalid_handle, "the event was created without the interprocess flag");
  found->share(backend());
  out = std::bit_cast<IpcHandle>(Exported{Exported::event, found->shared->name()});
}

void open_event_handle(Handle* event, IpcHandle handle) {
  Handle& out = required(event, "the output");
  const runtime::Context* context = live_context().get();
  auto shared = std::make_shared<runtime::SharedEvent>(
      backend(), SharedFile::open(read_handle(handle, Exported::event).file));
  out = tables().events.add_owned(std::make_shared<runtime::Event>(runtime::Event{
      .context = context, .timed = false, .may_be_shared = true, .shared = std::move(shared)}));
}

}  // namespace pitchwise::abi
