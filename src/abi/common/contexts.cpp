#include "abi/common/contexts.hpp"

#include <bit>

#include "abi/common/devices.hpp"

namespace pitchwise::abi {
namespace {

Context& given_or_current(Handle handle) {
  if (handle == 0) return current_context();
  Context& context = *context_for(handle);
  ensure_open(context);
  return context;
}

// Stack, printf buffer and heap; then CUDA's sync depth, pending launches, L2 fetch and L2 reserve.
std::size_t default_limit(int limit) {
  constexpr std::array<std::size_t, 7> defaults{1024, 1 << 20, base::default_heap_bytes, 2, 2048,
                                                64,   0};
  if (!dialect().contexts.limits.has(limit)) {
    refuse(Status::unsupported_limit, "limit {} is not one that the device has", limit);
  }
  return defaults[static_cast<std::size_t>(limit)];
}

}  // namespace

int checked_config(int config, int last) {
  if (config < 0 || config > last)
    refuse(Status::invalid_value, "configuration {} is unknown", config);
  return config;
}

void check_context_flags(unsigned flags) {
  check_flags(flags, dialect().contexts.flags);
  if (std::popcount(flags & 7) > 1) {
    refuse(Status::invalid_value, "flags ({:#x}) names more than one way to schedule", flags);
  }
}

void retain_primary(Handle* context, int device) {
  required(context, "the output");
  Context& primary = *primary_context(device);
  primary.open();
  ++primary.retains;
  *context = primary.handle;
}

void release_primary(int device) {
  Context& primary = *primary_context(device);
  if (dialect().contexts.are_implicit) return;
  if (primary.retains == 0) {
    refuse(Status::invalid_context, "the primary context of device {} is not retained", device);
  }
  if (--primary.retains == 0) primary.close();
}

void reset_primary(int device) { primary_context(device)->close(); }

void set_primary_flags(int device, unsigned flags) {
  Context& primary = *primary_context(device);
  check_context_flags(flags);
  primary.flags = flags;
}

void get_primary_state(int device, unsigned* flags, int* active) {
  const Context& primary = *primary_context(device);
  required(flags, "flags");
  required(active, "active") = primary.live ? 1 : 0;
  *flags = primary.flags;
}

void push_context(Handle context) { context_stack().push_back(context_for(context)); }

void pop_context(Handle* context) {
  auto& stack = context_stack();
  if (stack.empty()) refuse(Status::invalid_context, "no context is current on this thread");
  if (context != nullptr) *context = stack.back()->handle;
  stack.pop_back();
}

void set_current_context(Handle context) {
  auto next = context == 0 ? nullptr : context_for(context);
  auto& stack = context_stack();
  if (!stack.empty()) stack.pop_back();
  if (next) stack.push_back(std::move(next));
}

void get_current_context(Handle* context) {
  required(context, "the output");
  const auto& stack = context_stack();
  if (stack.empty()) {
    *context = dialect().contexts.are_implicit ? current_context().handle : 0;
  } else {
    *context = stack.back()->handle;
  }
}

void get_context_device(int* device, Handle context) {
  int& out = required(device, "device");
  out = given_or_current(context).device.ordinal();
}

void get_current_device(int* device) { get_context_device(device, 0); }

void get_context_id(Handle context, unsigned long long* id) {
  unsigned long long& out = required(id, "id");
  out = given_or_current(context).id;
}

void get_context_flags(unsigned* flags) { required(flags, "flags") = current_context().flags; }

void set_context_flags(unsigned flags) {
  check_context_flags(flags);
  current_context().flags = flags;
}

void synchronize_context(Handle context) {
  const auto live = given_or_current(context).live;
  live->synchronize();
}

void synchronize_current_context() { synchronize_context(0); }

void get_limit(std::size_t* value, int limit) {
  required(value, "value");
  *value = current_context().settings.limits.try_emplace(limit, default_limit(limit)).first->second;
}

void set_limit(int limit, std::size_t value) {
  default_limit(limit);
  constexpr int stack_size = 0;
  constexpr int heap_size = 2;
  if (limit == stack_size && value > base::max_local_bytes) {
    refuse(Status::invalid_value, "a stack of {} bytes is more than the limit of {}", value,
           base::max_local_bytes);
  }
  if (limit == heap_size) {
    runtime::Context& context = *current_context().live;
    if (context.heap_arena)
      refuse(Status::invalid_value, "a kernel that uses the heap has been launched already");
    if (value > context.device.memory_size())
      refuse(Status::out_of_memory, "a heap of {} bytes is more than the device's {}", value,
             context.device.memory_size());
    context.heap_limit = value;
  }
  current_context().settings.limits[limit] = value;
}

void get_cache_config(int* config) {
  required(config, "config") = current_context().settings.cache_config;
}

void set_cache_config(int config) {
  current_context().settings.cache_config = checked_config(config, last_cache_config);
}

void get_shared_memory_config(int* config) {
  required(config, "config") = current_context().settings.shared_memory_config;
}

void set_shared_memory_config(int config) {
  current_context().settings.shared_memory_config =
      std::max(checked_config(config, last_shared_memory_config), 1);
}

void enable_peer_device(int peer, unsigned flags) {
  check_flags(flags, 0);
  Context& context = current_context();
  if (&device_at(peer) == &context.device) {
    refuse(Status::invalid_device, "device {} cannot be its own peer", peer);
  }
  if (!context.settings.peers.insert(peer).second) {
    refuse(Status::peer_already_enabled, "access to device {} is enabled already", peer);
  }
}

void disable_peer_device(int peer) {
  if (current_context().settings.peers.erase(device_at(peer).ordinal()) == 0) {
    refuse(Status::peer_not_enabled, "access to device {} is not enabled", peer);
  }
}

void enable_peer_context(Handle peer, unsigned flags) {
  enable_peer_device(context_for(peer)->device.ordinal(), flags);
}

void disable_peer_context(Handle peer) { disable_peer_device(context_for(peer)->device.ordinal()); }

}  // namespace pitchwise::abi
