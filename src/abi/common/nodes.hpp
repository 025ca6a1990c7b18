// What graph nodes do. Each type has a function from its parameters to its work, and NodeCalls
// makes the entries of it.
#pragma once

#include "abi/common/descriptors.hpp"
#include "abi/common/graphs.hpp"

namespace pitchwise::abi {

using runtime::Work;

void add_work(Handle* node, Handle graph, const Handle* dependencies, std::size_t count, Work work);
void set_work(Handle node, Work work);
/// Throws Error if the node is of another kind.
const Work& work_of_node(Handle node, Work::Kind kind);

template <auto Make>
struct NodeCalls;

template <class... Parameters, Work (*Make)(Parameters...)>
struct NodeCalls<Make> {
  static void add(Handle* node, Handle graph, const Handle* dependencies, std::size_t count,
                  Parameters... arguments) {
    add_work(node, graph, dependencies, count, Make(arguments...));
  }
  static void add_in_context(Handle* node, Handle graph, const Handle* dependencies,
                             std::size_t count, Parameters... arguments, Handle context) {
    if (context != 0) context_for(context);
    add(node, graph, dependencies, count, arguments...);
  }
  static void add_typed(Handle* node, Handle graph, const Handle* dependencies,
                        const EdgeData* edges, std::size_t count, Parameters... arguments) {
    check_ordinary(edges, count);
    add(node, graph, dependencies, count, arguments...);
  }
  static void set(Handle node, Parameters... arguments) { set_work(node, Make(arguments...)); }
  static void update(Handle executable, Handle node, Parameters... arguments) {
    executable_for(executable)->replace(*node_for(node), Make(arguments...), update_rule());
  }
  static void update_in_context(Handle executable, Handle node, Parameters... arguments,
                                Handle context) {
    if (context != 0) context_for(context);
    update(executable, node, arguments...);
  }
};

/// `parameters` are kept for queries.
Work copy_work(MaybeCopy copy, std::any parameters = {});
template <class Descriptor>
Work described_work(const Descriptor* descriptor) {
  return copy_work(described_copy(descriptor), required(descriptor, "the descriptor"));
}
Work fill_work(const FillNode* parameters);
Work empty_work();
Work record_work(Handle event);
Work wait_work(Handle event);
Work child_work(Handle graph);

/// For the types whose parameters the vendors lay out alike; nothing for kernels, copies and
/// memsets.
std::optional<Work> shared_work(const AnyNode& node);

/// The struct that lies `offset` bytes into a node's parameters.
template <class T>
const T* parameters_in(const AnyNode& node, std::size_t offset = 0) {
  return reinterpret_cast<const T*>(node.reserved1.data() + offset);
}

/// The vendors' numbers, as far as they agree.
enum NodeType : int {
  kernel_node = 0,
  copy_node = 1,
  fill_node = 2,
  host_node = 3,
  child_node = 4,
  empty_node = 5,
  wait_node = 6,
  record_node = 7,
  allocation_node = 10,
  free_node = 11
};

/// The work of a node of any type, given the vendor's own structs.
template <class Fill, Work (*FillWork)(const Fill*), class Kernel,
          Work (*KernelWork)(const Kernel*), class Descriptor>
Work typed_work(const AnyNode* parameters) {
  const AnyNode& node = required(parameters, "the parameters");
  if (auto work = shared_work(node)) return std::move(*work);
  if (node.type == fill_node) return FillWork(parameters_in<Fill>(node));
  if (node.type == kernel_node) return KernelWork(parameters_in<Kernel>(node));
  return described_work(parameters_in<Descriptor>(node, copy_node_offset));
}

void get_node_type(Handle node, int* type);
void get_fill_parameters(Handle node, FillNode* parameters);
void get_host_parameters(Handle node, HostNode* parameters);
/// The array is the node's, and valid until that changes.
void get_memory_ops_parameters(Handle node, MemoryOperationNode* parameters);
/// The list is the node's.
void get_allocation_parameters(Handle node, AllocationNode* parameters);
void get_freed_address(Handle node, Address* pointer);
void get_recorded_event(Handle node, Handle* event);
void get_awaited_event(Handle node, Handle* event);
void get_child_graph(Handle node, Handle* graph);

}  // namespace pitchwise::abi
