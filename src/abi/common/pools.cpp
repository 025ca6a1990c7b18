#include "abi/common/pools.hpp"

#include <cstring>

#include "abi/common/devices.hpp"
#include "abi/common/memory.hpp"
#include "runtime/graph_memory.hpp"

namespace pitchwise::abi {
namespace {

using runtime::Pool;

enum PoolAttribute : int {
  first_reuse_switch = 1,
  last_reuse_switch = 3,
  release_threshold = 4,
  reserved_now = 5,
  reserved_high = 6,
  used_now = 7,
  used_high = 8,
  // CUDA's only.
  allocation_type = 9,
  export_types = 10,
  location_id = 11,
  location_type = 12,
  max_size = 13,
  decompression = 14,
};

constexpr unsigned pinned_type = 1;
constexpr unsigned managed_type = 2;
constexpr unsigned read_write = 3;

std::shared_ptr<Pool> pool_for(Handle handle) { return look_up(tables().pools, handle, "pool"); }

// Where a pool's memory lies. Host memory belongs to device 0.
struct PoolPlace {
  PoolPlace(const Location& location, unsigned type) : where(location.type, 0) {
    const bool is_managed = type == managed_type;
    if ((location.type == Location::none && !is_managed) || location.type > Location::host_numa ||
        (type != pinned_type && !is_managed)) {
      refuse(Status::invalid_value, "no pool can have location type {} and allocation type {}",
             location.type, type);
    }
    if (location.type == Location::host_numa && location.id != 0)
      refuse(Status::invalid_value, "there is no NUMA node {}: the host counts as one",
             location.id);
    if (location.type == Location::device) where.second = device_at(location.id).ordinal();
    if (location.type != Location::device) kind = runtime::Kind::pinned;
    if (is_managed) kind = runtime::Kind::managed;
    if (kind != runtime::Kind::device && !dialect().memory.has_host_and_managed_pools)
      refuse(Status::not_supported, "pools of host or managed memory are not supported");
  }

  [[nodiscard]] std::shared_ptr<Pool> new_pool() const {
    auto made = std::make_shared<Pool>(device_at(where.second), runtime::Api::vendor, kind);
    made->location = where;
    return made;
  }

  auto operator<=>(const PoolPlace&) const = default;

  std::pair<unsigned, int> where;
  runtime::Kind kind = runtime::Kind::device;
};

struct PoolsOfPlace {
  std::shared_ptr<Pool>& usual;
  std::shared_ptr<Pool>& current;
};

PoolsOfPlace pools_at(const PoolPlace& place) {
  runtime::Device& device = device_at(place.where.second);
  if (place.kind == runtime::Kind::device) return {device.default_pool, device.current_pool};
  static auto* const others = new std::map<PoolPlace, std::array<std::shared_ptr<Pool>, 2>>;
  auto& [usual, current] = (*others)[place];
  if (!usual) usual = current = place.new_pool();
  return {usual, current};
}

unsigned type_of(const Pool& pool) {
  return pool.kind == runtime::Kind::managed ? managed_type : pinned_type;
}

PoolPlace place_of(const Pool& pool) {
  return {{pool.location.first, pool.location.second}, type_of(pool)};
}

// Whether it has access without a grant, which it cannot lose.
bool is_at_home(const Pool& pool, const Location& location) {
  if (pool.kind == runtime::Kind::managed) return true;
  const PoolPlace place(location, pinned_type);
  return place.kind == pool.kind && place.where.second == pool.device.ordinal();
}

void allocate_on(Address* pointer, std::size_t size, std::shared_ptr<Pool> pool, Handle handle) {
  required(pointer, "the output");
  const auto stream = stream_for(handle);
  if (!pool) pool = stream->context()->device.current_pool;
  if (size == 0 || !stream->capturing()) {
    *pointer = size == 0 ? 0 : pool->allocate(size, *stream)->start;
    return;
  }
  std::vector<AccessDescriptor> grants;
  for (const int peer : pool->peers) grants.push_back({{Location::device, peer}, read_write});
  AllocationNode node{
      {type_of(*pool), 0, {pool->location.first, pool->location.second}, nullptr, 0, {}},
      grants.data(),
      grants.size(),
      size,
      0};
  stream->submit(allocation_work(&node));
  *pointer = node.dptr;
}

// The attributes are what is used and its high mark, then the same of what is reserved. Here,
// graphs reserve no more than they use.
runtime::Gauge& graph_gauge(int device, int attribute, const void* value) {
  runtime::Gauge& gauge = device_at(device).graph_memory;
  required(static_cast<const char*>(value), "value");
  if (attribute < 0 || attribute > 3)
    refuse(Status::invalid_value, "graph memory attribute {} is unknown", attribute);
  return gauge;
}

bool is_reuse_switch(int attribute) {
  return attribute >= first_reuse_switch && attribute <= last_reuse_switch;
}

template <class T>
T read_as(const void* value) {
  T result;
  std::memcpy(&result, value, sizeof(T));
  return result;
}

template <class T>
void write_as(void* out, std::type_identity_t<T> value) {
  std::memcpy(out, &value, sizeof(T));
}

}  // namespace

void allocate_in_order(Address* pointer, std::size_t size, Handle stream) {
  allocate_on(pointer, size, nullptr, stream);
}

void allocate_from_pool(Address* pointer, std::size_t size, Handle pool, Handle stream) {
  allocate_on(pointer, size, pool_for(pool), stream);
}

void free_in_order(Address pointer, Handle stream) {
  const auto target = stream_for(stream);
  if (pointer == 0 && dialect().memory.free_in_order_takes_null) return;
  if (target->capturing()) return target->submit(free_work(pointer));
  runtime::free_in_order(allocation_from(pointer, {runtime::Kind::device}), *target);
}

runtime::Work allocation_work(AllocationNode* parameters) {
  AllocationNode& node = required(parameters, "the parameters");
  const PoolPlace place(node.poolProps.location, node.poolProps.allocType);
  if (node.bytesize == 0 || node.poolProps.handleTypes != 0) {
    refuse(Status::invalid_value,
           "the size ({}) must not be 0, and the handle types ({:#x}) must be", node.bytesize,
           node.poolProps.handleTypes);
  }
  if (node.accessDescCount > 0) required(node.accessDescs, "the list");
  std::vector<AccessDescriptor> grants(node.accessDescs, node.accessDescs + node.accessDescCount);
  for (const AccessDescriptor& access : grants) {
    if (access.location.type != Location::device ||
        (access.flags != 1 && access.flags != read_write))
      refuse(Status::invalid_value, "a location of type {} cannot have access {}",
             access.location.type, access.flags);
    device_at(access.location.id);
  }
  runtime::Work work =
      runtime::allocation_work(device_at(place.where.second), place.kind, node.bytesize);
  node.dptr = work.allocation->start;
  work.parameters = GraphAllocation{node, std::move(grants)};
  return work;
}

runtime::Work free_work(Address pointer) {
  return runtime::free_work(allocation_from(pointer, {runtime::Kind::device}));
}

void trim_graph_memory(int device) { device_at(device); }

void get_graph_memory_attribute(int device, int attribute, void* value) {
  const runtime::Gauge& gauge = graph_gauge(device, attribute, value);
  write_as<std::uint64_t>(value, attribute % 2 != 0 ? gauge.high : gauge.now);
}

void set_graph_memory_attribute(int device, int attribute, const void* value) {
  runtime::Gauge& gauge = graph_gauge(device, attribute, value);
  if (attribute % 2 == 0 || read_as<std::uint64_t>(value) != 0)
    refuse(Status::invalid_value, "graph memory attribute {} cannot be set, or not to this",
           attribute);
  gauge.high = gauge.now;
}

void create_pool(Handle* pool, const PoolProperties* properties) {
  required(pool, "the output");
  const PoolProperties& wanted = required(properties, "the properties");
  const PoolPlace place(wanted.location, wanted.allocType);
  if (place.kind == runtime::Kind::managed && (wanted.handleTypes != 0 || wanted.maxSize != 0)) {
    refuse(Status::invalid_value,
           "a managed pool cannot have handle types ({:#x}) or a greatest size ({})",
           wanted.handleTypes, wanted.maxSize);
  }
  if (wanted.handleTypes != 0) {
    refuse(Status::not_supported, "pools cannot be shared with other processes");
  }
  const auto made = place.new_pool();
  made->max_size = wanted.maxSize;
  *pool = tables().pools.add_owned(made);
}

void destroy_pool(Handle pool) {
  const auto found = pool_for(pool);
  if (!tables().pools.owns(pool)) {
    refuse(Status::invalid_value, "the pool is a device's default, or has been destroyed");
  }
  const PoolsOfPlace pools = pools_at(place_of(*found));
  if (pools.current == found) pools.current = pools.usual;
  found->release_threshold = 0;
  tables().pools.remove(pool);
}

void get_default_pool(Handle* pool, int device) {
  Handle& out = required(pool, "the output");
  out = tables().pools.add_weak(device_at(device).default_pool);
}

void get_current_pool(Handle* pool, int device) {
  Handle& out = required(pool, "the output");
  out = tables().pools.add_weak(device_at(device).current_pool);
}

void set_current_pool(int device, Handle pool) {
  const auto found = pool_for(pool);
  if (&found->device != &device_at(device)) {
    refuse(Status::invalid_device, "the pool is of device {}, not {}", found->device.ordinal(),
           device);
  }
  if (found->kind != runtime::Kind::device)
    refuse(Status::invalid_value, "the pool holds host or managed memory");
  found->device.current_pool = found;
}

void trim_pool(Handle pool, std::size_t bytes_to_keep) { pool_for(pool)->trim_to(bytes_to_keep); }

void get_pool_attribute(Handle pool, int attribute, void* value) {
  const auto found = pool_for(pool);
  required(static_cast<char*>(value), "value");
  if (is_reuse_switch(attribute)) {
    return write_as<int>(value, found->reuse[static_cast<std::size_t>(attribute - 1)] ? 1 : 0);
  }
  switch (attribute > dialect().memory.last_pool_attribute ? 0 : attribute) {
    case release_threshold:
      return write_as<std::uint64_t>(value, found->release_threshold);
    case reserved_now:
      return write_as<std::uint64_t>(value, found->reserved.now);
    case reserved_high:
      return write_as<std::uint64_t>(value, found->reserved.high);
    case used_now:
      return write_as<std::uint64_t>(value, found->used.now);
    case used_high:
      return write_as<std::uint64_t>(value, found->used.high);
    case max_size:
      return write_as<std::uint64_t>(value, found->max_size);
    case allocation_type:
      return write_as<unsigned>(value, type_of(*found));
    case location_type:
      return write_as<unsigned>(value, found->location.first);
    case location_id:
      return write_as<int>(value, found->location.second);
    case export_types:
    case decompression:
      return write_as<int>(value, 0);
    default:
      refuse(Status::invalid_value, "pool attribute {} is unknown", attribute);
  }
}

void set_pool_attribute(Handle pool, int attribute, const void* value) {
  const auto found = pool_for(pool);
  required(static_cast<const char*>(value), "value");
  if (is_reuse_switch(attribute)) {
    found->reuse[static_cast<std::size_t>(attribute - 1)] = read_as<int>(value) != 0;
  } else if (attribute == release_threshold) {
    found->release_threshold = read_as<std::uint64_t>(value);
  } else if ((attribute == reserved_high || attribute == used_high) &&
             read_as<std::uint64_t>(value) == 0) {
    runtime::Gauge& gauge = attribute == used_high ? found->used : found->reserved;
    gauge.high = gauge.now;
  } else {
    refuse(Status::invalid_value, "pool attribute {} cannot be set, or not to this", attribute);
  }
}

void set_pool_access(Handle pool, const AccessDescriptor* list, std::size_t count) {
  const auto found = pool_for(pool);
  if (count > 0) required(list, "the list");
  std::set<int> peers = found->peers;
  for (const AccessDescriptor& access : std::span(list, count)) {
    const bool is_home = is_at_home(*found, access.location);
    if (access.flags != read_write && (access.flags != 0 || is_home)) {
      refuse(Status::invalid_value, "location {} of type {} cannot have access {} to this pool",
             access.location.id, access.location.type, access.flags);
    }
    if (is_home) continue;
    if (access.location.type != Location::device)
      refuse(Status::not_supported, "the host cannot have access to a device's pool");
    if (access.flags == 0) {
      peers.erase(access.location.id);
    } else {
      peers.insert(access.location.id);
    }
  }
  found->peers = std::move(peers);
}

void get_pool_access(unsigned* flags, Handle pool, const Location* location) {
  required(flags, "flags");
  const auto found = pool_for(pool);
  const Location& asked = required(location, "location");
  const bool is_granted = asked.type == Location::device && found->peers.contains(asked.id);
  *flags = is_at_home(*found, asked) || is_granted ? read_write : 0;
}

void get_default_pool_at(Handle* pool, const Location* location, unsigned type) {
  Handle& out = required(pool, "the output");
  out = tables().pools.add_weak(pools_at({required(location, "location"), type}).usual);
}

void get_current_pool_at(Handle* pool, const Location* location, unsigned type) {
  Handle& out = required(pool, "the output");
  out = tables().pools.add_weak(pools_at({required(location, "location"), type}).current);
}

void set_current_pool_at(const Location* location, unsigned type, Handle pool) {
  const PoolPlace place(required(location, "location"), type);
  const auto found = pool_for(pool);
  if (place_of(*found) != place)
    refuse(Status::invalid_value, "the pool is of another location or allocation type");
  pools_at(place).current = found;
}

}  // namespace pitchwise::abi
