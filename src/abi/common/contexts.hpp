// Context calls that CUDA and HIP share. A handle of 0 stands for the current context where the
// vendor allows that.
#pragma once

#include "abi/common/state.hpp"

namespace pitchwise::abi {

inline constexpr int last_cache_config = 3;
inline constexpr int last_shared_memory_config = 2;
/// Throws Error unless it is from 0 to `last`.
int checked_config(int config, int last);
void check_context_flags(unsigned flags);

void retain_primary(Handle* context, int device);
void release_primary(int device);
void reset_primary(int device);
void set_primary_flags(int device, unsigned flags);
void get_primary_state(int device, unsigned* flags, int* active);

void push_context(Handle context);
void pop_context(Handle* context);
void set_current_context(Handle context);
void get_current_context(Handle* context);

void get_context_device(int* device, Handle context);
void get_current_device(int* device);
void get_context_id(Handle context, unsigned long long* id);
void get_context_flags(unsigned* flags);
void set_context_flags(unsigned flags);
void synchronize_context(Handle context);
void synchronize_current_context();
/// With no profiler attached, starting and stopping one does nothing, on a GPU too.
inline void mark_for_profiler() {}

void get_limit(std::size_t* value, int limit);
void set_limit(int limit, std::size_t value);
void get_cache_config(int* config);
void set_cache_config(int config);
void get_shared_memory_config(int* config);
void set_shared_memory_config(int config);

/// Copies between devices need neither call.
void enable_peer_device(int peer, unsigned flags);
void disable_peer_device(int peer);
void enable_peer_context(Handle peer, unsigned flags);
void disable_peer_context(Handle peer);

}  // namespace pitchwise::abi
