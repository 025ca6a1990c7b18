// The calls of stream capture. Outputs after the status may be null.
#pragma once

#include "abi/common/call.hpp"
#include "abi/common/types.hpp"

namespace pitchwise::abi {

void begin_capture(Handle stream, int mode);
void begin_global_capture(Handle stream);
void begin_capture_to_graph(Handle stream, Handle graph, const Handle* dependencies,
                            const EdgeData* edges, std::size_t count, int mode);
void end_capture(Handle stream, Handle* graph);
void exchange_capture_mode(int* mode);

void get_capture_status(Handle stream, int* status);
void get_capture_id(Handle stream, int* status, unsigned long long* id);
/// The lists are the stream's, and valid until the next such call on it.
void get_capture_info(Handle stream, int* status, unsigned long long* id, Handle* graph,
                      const Handle** dependencies, std::size_t* count);
void get_typed_capture_info(Handle stream, int* status, unsigned long long* id, Handle* graph,
                            const Handle** dependencies, const EdgeData** edges,
                            std::size_t* count);

void update_capture_dependencies(Handle stream, const Handle* dependencies, std::size_t count,
                                 unsigned flags);
void update_typed_capture_dependencies(Handle stream, const Handle* dependencies,
                                       const EdgeData* edges, std::size_t count, unsigned flags);

}  // namespace pitchwise::abi
