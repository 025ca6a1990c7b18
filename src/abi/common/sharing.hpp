// Handles by which other processes use an allocation or an event.
#pragma once

#include "abi/common/state.hpp"
#include "abi/common/types.hpp"

namespace pitchwise::abi {

/// Whether get_memory_handle() takes it.
bool can_export(const runtime::Allocation& allocation);

void get_memory_handle(IpcHandle* handle, Address pointer);
void open_memory_handle(Address* pointer, IpcHandle handle, unsigned flags);
void close_memory_handle(Address pointer);

void get_event_handle(IpcHandle* handle, Handle event);
void open_event_handle(Handle* event, IpcHandle handle);

}  // namespace pitchwise::abi
