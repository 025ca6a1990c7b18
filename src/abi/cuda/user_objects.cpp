#include "abi/cuda/user_objects.hpp"

#include <climits>

#include "abi/common/graphs.hpp"

namespace pitchwise::abi::cuda {
namespace {

struct UserObject {
  std::shared_ptr<void> data;  // with the caller's destructor
  std::uint64_t callers_references = 0;
  Handle handle = 0;
};

// It owns an object while the caller has references.
runtime::Handles<UserObject>& objects() {
  static auto* const instance = new runtime::Handles<UserObject>;
  return *instance;
}

std::shared_ptr<UserObject> object_for(Handle handle) {
  auto object = objects().find(handle);
  if (!object) refuse(Status::invalid_value, "{:#x} is not a live user object", handle);
  return object;
}

void check_count(unsigned count, std::uint64_t most = INT_MAX) {
  if (count == 0 || count > most) {
    refuse(Status::invalid_value, "the count ({}) is not from 1 to {}", count, most);
  }
}

}  // namespace

void create_user_object(Handle* object, void* data, void (*destroy)(void*), unsigned count,
                        unsigned flags) {
  constexpr unsigned no_destructor_sync = 1;
  Handle& out = required(object, "the output");
  if (destroy == nullptr) refuse(Status::invalid_value, "the destructor is null");
  if (flags != no_destructor_sync) refuse(Status::invalid_value, "flags ({:#x}) is not 1", flags);
  check_count(count);
  out = objects().add_owned(std::make_shared<UserObject>(UserObject{{data, destroy}, count}));
}

void retain_user_object(Handle object, unsigned count) {
  const auto found = object_for(object);
  check_count(count);
  found->callers_references += count;
  objects().add_owned(found);
}

void release_user_object(Handle object, unsigned count) {
  const auto found = object_for(object);
  check_count(count, found->callers_references);
  found->callers_references -= count;
  if (found->callers_references > 0) return;
  objects().remove(object);
  objects().add_weak(found);
}

void retain_for_graph(Handle graph, Handle object, unsigned count, unsigned flags) {
  constexpr unsigned move = 1;
  const auto owner = graph_for(graph);
  const auto found = object_for(object);
  check_flags(flags, move);
  flags == move ? release_user_object(object, count) : check_count(count);
  owner->retained[found] += count;
}

void release_for_graph(Handle graph, Handle object, unsigned count) {
  auto& retained = graph_for(graph)->retained;
  const auto references = retained.find(object_for(object));
  if (references == retained.end()) {
    refuse(Status::invalid_value, "the graph has no reference to the user object");
  }
  check_count(count, references->second);
  references->second -= count;
  if (references->second == 0) retained.erase(references);
}

}  // namespace pitchwise::abi::cuda
