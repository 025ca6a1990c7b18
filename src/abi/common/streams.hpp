// Streams, host functions and events.
#pragma once

#include "abi/common/call.hpp"
#include "abi/common/types.hpp"
#include "runtime/stream.hpp"

namespace pitchwise::abi {

/// Priorities are kept for queries, and change nothing.
void get_priority_range(int* least, int* greatest);
void create_stream(Handle* stream, unsigned flags);
void create_stream_with_priority(Handle* stream, unsigned flags, int priority);
void destroy_stream(Handle stream);
Status query_stream(Handle stream);
void synchronize_stream(Handle stream);
void get_stream_flags(Handle stream, unsigned* flags);
void get_stream_priority(Handle stream, int* priority);
void get_stream_id(Handle stream, unsigned long long* id);
void get_stream_device(Handle stream, int* device);
void get_stream_context(Handle stream, Handle* context);

runtime::Work host_work(const HostNode* parameters);
void launch_host_function(Handle stream, void (*function)(void*), void* data);
void add_callback(Handle stream, void (*callback)(Handle, int, void*), void* data, unsigned flags);

void create_event(Handle* event, unsigned flags);
void destroy_event(Handle event);
/// Throws Error unless it is live, and of the stream's context.
std::shared_ptr<runtime::Event> event_to_record(Handle event, const runtime::Stream& stream);
void record_event(Handle event, Handle stream);
void record_event_with_flags(Handle event, Handle stream, unsigned flags);
void wait_for_event(Handle stream, Handle event, unsigned flags);
Status query_event(Handle event);
void synchronize_event(Handle event);
Status get_elapsed_time(float* milliseconds, Handle start, Handle end);

}  // namespace pitchwise::abi
