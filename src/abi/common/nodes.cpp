#include "abi/common/nodes.hpp"

#include <cstring>

#include "abi/common/memory_ops.hpp"
#include "abi/common/pools.hpp"
#include "abi/common/streams.hpp"

namespace pitchwise::abi {
namespace {

int memory_ops_node() { return dialect().graphs.memory_ops_node; }

Work event_work(Work::Kind kind, Handle event) {
  return {.kind = kind, .event = event_for(event, Status::invalid_value)};
}

template <class T>
const T& parameters_of(Handle node, Work::Kind kind) {
  return std::any_cast<const T&>(work_of_node(node, kind).parameters);
}

}  // namespace

void add_work(Handle* node, Handle graph, const Handle* dependencies, std::size_t count,
              Work work) {
  Handle& out = required(node, "the output");
  out = tables().nodes.add_weak(
      graph_for(graph)->add(std::move(work), nodes_for(dependencies, count)));
}

const Work& work_of_node(Handle node, Work::Kind kind) {
  const Work& work = node_for(node)->work;
  if (work.kind != kind) refuse(Status::invalid_value, "the node is of another type");
  return work;
}

void set_work(Handle node, Work work) {
  work_of_node(node, work.kind);
  if (work.allocation)
    refuse(Status::invalid_value, "a node that allocates or frees cannot be changed");
  node_for(node)->work = std::move(work);
}

Work copy_work(MaybeCopy copy, std::any parameters) {
  if (!copy) refuse(Status::invalid_value, "a node must copy at least one byte");
  Work work = runtime::work_of(std::move(*copy));
  work.parameters = std::move(parameters);
  return work;
}

Work fill_work(const FillNode* parameters) {
  const FillNode& node = required(parameters, "the parameters");
  if (node.elementSize != 1 && node.elementSize != 2 && node.elementSize != 4) {
    refuse(Status::invalid_value, "the element size ({}) is not 1, 2 or 4", node.elementSize);
  }
  MaybeFill fill = box_fill({node.dst, 0, 0, 0, node.pitch, node.height},
                            {node.width, node.height, 1}, node.value, node.elementSize);
  if (!fill) refuse(Status::invalid_value, "a node must set at least one element");
  Work work = runtime::work_of(std::move(*fill));
  work.parameters = node;
  return work;
}

Work empty_work() { return {}; }

Work record_work(Handle event) { return event_work(Work::Kind::record, event); }

Work wait_work(Handle event) { return event_work(Work::Kind::wait, event); }

Work child_work(Handle graph) {
  return {.kind = Work::Kind::child, .child = graph_for(graph)->clone()};
}

std::optional<Work> shared_work(const AnyNode& node) {
  if (node.reserved0 != decltype(node.reserved0){} || node.reserved2 != 0) {
    refuse(Status::invalid_value, "a reserved member of the parameters is not 0");
  }
  switch (node.type) {
    case kernel_node:
    case copy_node:
    case fill_node:
      return std::nullopt;
    case host_node:
      return host_work(parameters_in<HostNode>(node));
    case child_node:
      if (dialect().graphs.any_node_has_child_ownership &&
          *parameters_in<int>(node, sizeof(Handle)) != 0) {
        refuse(Status::not_supported, "a child graph can be cloned, but not moved");
      }
      return child_work(*parameters_in<Handle>(node));
    case empty_node:
      return empty_work();
    case wait_node:
      return wait_work(*parameters_in<Handle>(node));
    case record_node:
      return record_work(*parameters_in<Handle>(node));
    case allocation_node:
      // The vendors' calls take the parameters for writing.
      return allocation_work(const_cast<AllocationNode*>(parameters_in<AllocationNode>(node)));
    case free_node:
      return free_work(*parameters_in<Address>(node));
    default:
      if (node.type == memory_ops_node() && dialect().graphs.any_node_has_memory_ops) {
        return memory_ops_work(parameters_in<MemoryOperationNode>(node));
      }
      refuse(node.type >= 0 && node.type <= 14 ? Status::not_supported : Status::invalid_value,
             "nodes of type {} cannot be made", node.type);
  }
}

void get_node_type(Handle node, int* type) {
  // In the order of Work::Kind.
  const std::array<int, 11> types{empty_node,        copy_node,       fill_node, host_node,
                                  memory_ops_node(), record_node,     wait_node, child_node,
                                  kernel_node,       allocation_node, free_node};
  required(type, "type") = types[static_cast<std::size_t>(node_for(node)->work.kind)];
}

void get_fill_parameters(Handle node, FillNode* parameters) {
  FillNode& out = required(parameters, "the output");
  const Work& work = work_of_node(node, Work::Kind::fill);
  if (const auto* given = std::any_cast<FillNode>(&work.parameters)) {
    out = *given;
    return;
  }
  // It was captured.
  const auto& fill = std::get<runtime::Fill>(work.commands.front());
  const plan::RegionRef region = fill.region.ref();
  if (region.axes.size() > 1) refuse(Status::invalid_value, "the node sets a box, and not rows");
  out = {.dst = region.dst,
         .pitch = region.axes.empty() ? region.width : base::magnitude(region.axes[0].dst),
         .value = 0,
         .elementSize = static_cast<unsigned>(fill.element.size()),
         .width = region.width / fill.element.size(),
         .height = region.rows()};
  std::memcpy(&out.value, fill.element.data(), fill.element.size());
}

void get_host_parameters(Handle node, HostNode* parameters) {
  required(parameters, "the output") = parameters_of<HostNode>(node, Work::Kind::call);
}

void get_memory_ops_parameters(Handle node, MemoryOperationNode* parameters) {
  const auto& [context, list] = parameters_of<Operations>(node, Work::Kind::memory_ops);
  required(parameters, "the output") = {context, static_cast<unsigned>(list.size()), list.data(),
                                        0};
}

void get_allocation_parameters(Handle node, AllocationNode* parameters) {
  const auto& [given, grants] = parameters_of<GraphAllocation>(node, Work::Kind::allocate);
  required(parameters, "the output") = given;
  parameters->accessDescs = grants.data();
}

void get_freed_address(Handle node, Address* pointer) {
  required(pointer, "the output") = work_of_node(node, Work::Kind::free).allocation->start;
}

void get_recorded_event(Handle node, Handle* event) {
  required(event, "the output") = work_of_node(node, Work::Kind::record).event->handle;
}

void get_awaited_event(Handle node, Handle* event) {
  required(event, "the output") = work_of_node(node, Work::Kind::wait).event->handle;
}

void get_child_graph(Handle node, Handle* graph) {
  required(graph, "the output") =
      tables().graphs.add_weak(work_of_node(node, Work::Kind::child).child);
}

}  // namespace pitchwise::abi
