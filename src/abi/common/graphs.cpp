#include "abi/common/graphs.hpp"

#include "runtime/module.hpp"

namespace pitchwise::abi {
namespace {

using runtime::Graph;
using runtime::Nodes;

void list(const Nodes& found, Handle* out, std::size_t* count) {
  const std::size_t room = required(count, "the count");
  *count = out == nullptr ? found.size() : std::min(room, found.size());
  for (std::size_t index = 0; out != nullptr && index < room; ++index) {
    out[index] = index < found.size() ? tables().nodes.add_weak(found[index]) : 0;
  }
}

template <class Predicate>
Nodes nodes_where(const Graph& graph, const Predicate& chosen) {
  Nodes found;
  std::ranges::copy_if(graph.nodes(), std::back_inserter(found), chosen);
  return found;
}

Nodes remaining(const std::vector<runtime::Node*>& neighbours) {
  Nodes found;
  for (const runtime::Node* node : neighbours) {
    if (node->graph != nullptr) found.push_back(node->self.lock());
  }
  return found;
}

void describe_as_ordinary(EdgeData* edges, std::size_t count) {
  if (edges != nullptr) std::fill_n(edges, count, EdgeData{});
}

void check_edge_data(const Handle* nodes, const EdgeData* edges) {
  if (nodes == nullptr && edges != nullptr) {
    refuse(Status::invalid_value, "edge data is asked for without the nodes");
  }
}

std::vector<Graph::Edge> edges_for(const Handle* from, const Handle* to, std::size_t count) {
  const Nodes starts = nodes_for(from, count);
  const Nodes ends = nodes_for(to, count);
  std::vector<Graph::Edge> edges;
  edges.reserve(count);
  for (std::size_t index = 0; index < count; ++index) edges.push_back({starts[index], ends[index]});
  return edges;
}

// The devices of a node's source and destination, or of its kernel. Null stands for the host.
std::pair<const runtime::Device*, const runtime::Device*> devices_of(
    const runtime::Command& command) {
  const auto of = [](const runtime::AllocationRef& memory) -> const runtime::Device* {
    return memory && !memory->on_host() ? memory->device : nullptr;
  };
  if (const auto* copy = std::get_if<runtime::Copy>(&command))
    return {of(copy->src), of(copy->dst)};
  if (const auto* fill = std::get_if<runtime::Fill>(&command)) return {nullptr, of(fill->dst)};
  const auto* launch = std::get_if<runtime::Launch>(&command);
  return {nullptr, launch != nullptr ? &launch->module->context().device : nullptr};
}

bool keeps_places(const runtime::Work& before, const runtime::Work& after) {
  return before.commands.empty() || after.commands.empty() ||
         devices_of(before.commands.front()) == devices_of(after.commands.front());
}

}  // namespace

runtime::Executable::UpdateRule update_rule() {
  return dialect().graphs.updates_keep_places ? keeps_places : nullptr;
}

std::shared_ptr<Graph> graph_for(Handle handle) {
  return look_up(tables().graphs, handle, "graph");
}

std::shared_ptr<runtime::Node> node_for(Handle handle) {
  auto node = look_up(tables().nodes, handle, "graph node");
  if (node->graph == nullptr)
    refuse(Status::invalid_value, "node {:#x} has been destroyed", handle);
  return node;
}

Nodes nodes_for(const Handle* handles, std::size_t count) {
  Nodes nodes;
  for (std::size_t index = 0; index < count; ++index) {
    nodes.push_back(node_for((&required(handles, "the list of nodes"))[index]));
  }
  return nodes;
}

std::shared_ptr<runtime::Executable> executable_for(Handle handle) {
  return look_up(tables().executables, handle, "executable graph");
}

void check_ordinary(const EdgeData* edges, std::size_t count) {
  for (std::size_t index = 0; edges != nullptr && index < count; ++index) {
    if (edges[index] != EdgeData{}) {
      refuse(Status::invalid_value, "edge {} has a port or type, and kernels here cannot overlap",
             index);
    }
  }
}

void create_graph(Handle* graph, unsigned flags) {
  required(graph, "the output");
  check_flags(flags, 0);
  *graph = tables().graphs.add_owned(std::make_shared<Graph>());
}

void destroy_graph(Handle graph) {
  graph_for(graph);
  if (!tables().graphs.owns(graph)) {
    refuse(Status::invalid_value, "the graph belongs to a node, or to a capture that is under way");
  }
  tables().graphs.remove(graph);
}

void clone_graph(Handle* clone, Handle graph) {
  Handle& out = required(clone, "the output");
  out = tables().graphs.add_owned(graph_for(graph)->clone());
}

void find_in_clone(Handle* twin, Handle node, Handle clone) {
  required(twin, "the output");
  const std::uint64_t id = node_for(node)->id;
  const Nodes found =
      nodes_where(*graph_for(clone), [&](const auto& other) { return other->cloned_from == id; });
  if (found.empty()) refuse(Status::invalid_value, "the graph has no clone of this node");
  *twin = tables().nodes.add_weak(found.front());
}

void destroy_node(Handle node) {
  const auto found = node_for(node);
  found->graph->remove(*found);
}

void get_nodes(Handle graph, Handle* nodes, std::size_t* count) {
  list(graph_for(graph)->nodes(), nodes, count);
}

void get_root_nodes(Handle graph, Handle* nodes, std::size_t* count) {
  list(nodes_where(*graph_for(graph), [](const auto& node) { return node->dependencies.empty(); }),
       nodes, count);
}

void get_edges(Handle graph, Handle* from, Handle* to, std::size_t* count) {
  if ((from == nullptr) != (to == nullptr)) {
    refuse(Status::invalid_value, "only one of the two lists is null");
  }
  Nodes starts;
  Nodes ends;
  for (const Graph::Edge& edge : graph_for(graph)->edges()) {
    starts.push_back(edge.from);
    ends.push_back(edge.to);
  }
  std::size_t room = required(count, "the count");
  list(starts, from, &room);
  list(ends, to, count);
}

void get_dependencies(Handle node, Handle* nodes, std::size_t* count) {
  list(remaining(node_for(node)->dependencies), nodes, count);
}

void get_dependents(Handle node, Handle* nodes, std::size_t* count) {
  Nodes found = remaining(node_for(node)->dependents);
  std::ranges::sort(found, {}, &runtime::Node::id);
  list(found, nodes, count);
}

void get_typed_edges(Handle graph, Handle* from, Handle* to, EdgeData* edges, std::size_t* count) {
  check_edge_data(from, edges);
  get_edges(graph, from, to, count);
  describe_as_ordinary(edges, *count);
}

void get_typed_dependencies(Handle node, Handle* nodes, EdgeData* edges, std::size_t* count) {
  check_edge_data(nodes, edges);
  get_dependencies(node, nodes, count);
  describe_as_ordinary(edges, *count);
}

void get_typed_dependents(Handle node, Handle* nodes, EdgeData* edges, std::size_t* count) {
  check_edge_data(nodes, edges);
  get_dependents(node, nodes, count);
  describe_as_ordinary(edges, *count);
}

void add_edges(Handle graph, const Handle* from, const Handle* to, std::size_t count) {
  graph_for(graph)->link(edges_for(from, to, count));
}

void remove_edges(Handle graph, const Handle* from, const Handle* to, std::size_t count) {
  graph_for(graph)->unlink(edges_for(from, to, count));
}

void add_typed_edges(Handle graph, const Handle* from, const Handle* to, const EdgeData* edges,
                     std::size_t count) {
  check_ordinary(edges, count);
  add_edges(graph, from, to, count);
}

void remove_typed_edges(Handle graph, const Handle* from, const Handle* to, const EdgeData* edges,
                        std::size_t count) {
  check_ordinary(edges, count);
  remove_edges(graph, from, to, count);
}

void instantiate(Handle* executable, Handle graph, unsigned long long flags) {
  // Priorities change nothing.
  enum : unsigned { auto_free = 1, device_launch = 4, node_priority = 8 };
  required(executable, "the output");
  check_flags(flags, auto_free | device_launch | node_priority);
  if ((flags & device_launch) != 0)
    refuse(Status::not_supported, "only the host can launch a graph");
  const auto source = graph_for(graph);
  source->check_unclaimed(nullptr);
  const auto made = std::make_shared<runtime::Executable>(*source);
  made->claim = source->claim();
  made->frees_on_launch = (flags & auto_free) != 0;
  made->flags = flags;
  *executable = tables().executables.add_owned(made);
}

void instantiate_with_log(Handle* executable, Handle graph, Handle* error_node, char* log,
                          std::size_t log_size) {
  if (error_node != nullptr) *error_node = 0;
  if (log != nullptr && log_size > 0) *log = '\0';
  instantiate(executable, graph, 0);
}

void instantiate_reporting(Handle* executable, Handle graph, unsigned long long flags,
                           Handle upload_stream, Handle& error_node, int& result) {
  constexpr unsigned long long upload_flag = 2;
  error_node = 0;
  result = 1;  // unless it succeeds
  if ((flags & upload_flag) != 0) stream_for(upload_stream);
  instantiate(executable, graph, flags & ~upload_flag);
  result = 0;
}

void destroy_executable(Handle executable) {
  executable_for(executable);
  tables().executables.remove(executable);
}

void get_executable_flags(Handle executable, unsigned long long* flags) {
  required(flags, "flags") = executable_for(executable)->flags;
}

void upload(Handle executable, Handle stream) {
  executable_for(executable);
  stream_for(stream);
}

void launch_graph(Handle executable, Handle stream) {
  const auto launched = executable_for(executable);
  stream_for(stream)->launch(*launched);
}

void update_executable(Handle executable, Handle graph, Handle* error_node, int* result) {
  enum : int { success, error };
  required(result, "the result") = error;
  if (error_node != nullptr) *error_node = 0;
  const auto updated = executable_for(executable);
  const auto source = graph_for(graph);
  source->check_unclaimed(updated->claim.get());
  const auto mismatch = updated->update(*source, update_rule());
  *result = success;
  if (!mismatch) {
    updated->claim = source->claim();
    return;
  }
  // By Mismatch::Kind, with the vendors' numbers.
  constexpr std::array causes{std::pair{2, "other nodes or edges"},
                              std::pair{3, "other types of nodes"},
                              std::pair{5, "a node with another device or direction"}};
  const auto [code, cause] = causes.at(static_cast<std::size_t>(mismatch->kind));
  *result = code;
  if (error_node != nullptr && mismatch->node)
    *error_node = tables().nodes.add_weak(mismatch->node);
  refuse(Status::graph_update_failure, "the graph has {} than the one that was instantiated",
         cause);
}

void enable_node(Handle executable, Handle node, unsigned enabled) {
  executable_for(executable)->enable(*node_for(node), enabled != 0);
}

void get_node_enabled(Handle executable, Handle node, unsigned* enabled) {
  required(enabled, "the output") = executable_for(executable)->is_enabled(*node_for(node)) ? 1 : 0;
}

}  // namespace pitchwise::abi
