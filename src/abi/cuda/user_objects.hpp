// User objects: a destructor of the caller's, which runs when neither the caller nor any graph,
// executable or unfinished launch has a reference left.
#pragma once

#include "abi/common/state.hpp"

namespace pitchwise::abi::cuda {

void create_user_object(Handle* object, void* data, void (*destroy)(void*), unsigned count,
                        unsigned flags);
void retain_user_object(Handle object, unsigned count);
void release_user_object(Handle object, unsigned count);
void retain_for_graph(Handle graph, Handle object, unsigned count, unsigned flags);
void release_for_graph(Handle graph, Handle object, unsigned count);

}  // namespace pitchwise::abi::cuda
