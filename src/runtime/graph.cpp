#include "runtime/graph.hpp"

#include <set>

#include "runtime/memory.hpp"
#include "runtime/status.hpp"

namespace pitchwise::runtime {
namespace {

void add_edge(Node& from, Node& to) {
  to.dependencies.push_back(&from);
  from.dependents.push_back(&to);
}

bool has_edge(const Node& from, const Node& to) {
  return to.dependencies.size() < from.dependents.size()
             ? std::ranges::count(to.dependencies, &from) > 0
             : std::ranges::count(from.dependents, &to) > 0;
}

}  // namespace

Work work_of(Command command) {
  Work work{.kind = Work::Kind::memory_ops};
  if (std::holds_alternative<Copy>(command) || std::holds_alternative<BatchCopy>(command)) {
    work.kind = Work::Kind::copy;
  }
  if (std::holds_alternative<Fill>(command)) work.kind = Work::Kind::fill;
  if (std::holds_alternative<Launch>(command)) work.kind = Work::Kind::launch;
  if (std::holds_alternative<HostCall>(command)) work.kind = Work::Kind::call;
  work.commands.push_back(std::move(command));
  return work;
}

Graph::~Graph() {
  for (const auto& node : nodes_) node->graph = nullptr;
}

void Graph::check_members(const Nodes& nodes) const {
  std::set<const Node*> seen;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (nodes[index]->graph != this) {
      refuse(Status::invalid_value, "node {} of the list is not in this graph", index);
    }
    if (!seen.insert(nodes[index].get()).second) {
      refuse(Status::invalid_value, "node {} of the list is named twice", index);
    }
  }
}

void Graph::note_memory_node(const Work& work) {
  using enum InGraph::FreedBy;
  if (work.kind == Work::Kind::free) {
    InGraph::FreedBy& freed_by = work.allocation->in_graph->freed_by;
    const auto last = last_memory_nodes_.find(work.allocation->id);
    const bool is_here = last != last_memory_nodes_.end();
    if (freed_by == own_graph ||
        (is_here && (last->second == Work::Kind::free || freed_by == other_graph)))
      refuse(Status::invalid_value, "a node frees {} already", describe(*work.allocation));
    freed_by = is_here ? own_graph : other_graph;
  }
  last_memory_nodes_[work.allocation->id] = work.kind;
}

std::shared_ptr<const void> Graph::claim() {
  auto made = std::make_shared<char>();
  claim_ = made;
  return made;
}

void Graph::check_unclaimed(const void* own_claim) const {
  if (const auto held = claim_.lock(); held && held.get() != own_claim)
    check_no_memory_nodes("have two executables at a time");
}

void Graph::check_no_memory_nodes(const char* action) const {
  if (has_memory_nodes())
    refuse(Status::not_supported, "a graph that allocates or frees cannot {}", action);
}

std::shared_ptr<Node> Graph::add(Work work, const Nodes& dependencies) {
  check_members(dependencies);
  if (work.allocation) note_memory_node(work);
  auto node = std::make_shared<Node>(Node{.graph = this, .work = std::move(work)});
  node->self = node;
  for (const auto& dependency : dependencies) add_edge(*dependency, *node);
  nodes_.push_back(node);
  return node;
}

void Graph::remove(Node& node) {
  check_no_memory_nodes("lose a node");
  node.graph = nullptr;
  node.work = {};
  if (2 * ++removed_ > nodes_.size()) sweep();
}

void Graph::sweep() const {
  const auto is_removed = [](const auto& node) { return node->graph == nullptr; };
  for (const auto& node : nodes_) {
    std::erase_if(node->dependencies, is_removed);
    std::erase_if(node->dependents, is_removed);
  }
  std::erase_if(nodes_, is_removed);
  removed_ = 0;
}

const Nodes& Graph::nodes() const {
  if (removed_ > 0) sweep();
  return nodes_;
}

void Graph::check_edges(std::span<const Edge> edges, bool present) const {
  std::set<std::pair<const Node*, const Node*>> seen;
  for (std::size_t index = 0; index < edges.size(); ++index) {
    const auto& [from, to] = edges[index];
    if (from->graph != this || to->graph != this || from == to) {
      refuse(Status::invalid_value, "edge {} does not join two nodes of this graph", index);
    }
    if (has_edge(*from, *to) != present || !seen.emplace(from.get(), to.get()).second) {
      refuse(Status::invalid_value, "edge {} {}", index,
             present ? "is not in the graph" : "is in the graph already");
    }
  }
}

void Graph::link(std::span<const Edge> edges) {
  check_edges(edges, false);
  for (const auto& [from, to] : edges) add_edge(*from, *to);
}

void Graph::unlink(std::span<const Edge> edges) {
  check_no_memory_nodes("lose an edge");
  check_edges(edges, true);
  for (const auto& [from, to] : edges) {
    std::erase(to->dependencies, from.get());
    std::erase(from->dependents, to.get());
  }
}

std::vector<Graph::Edge> Graph::edges() const {
  std::vector<Edge> edges;
  for (const auto& node : nodes()) {
    for (const Node* dependency : node->dependencies)
      edges.push_back({dependency->self.lock(), node});
  }
  return edges;
}

std::shared_ptr<Graph> Graph::clone() const {
  check_no_memory_nodes("be cloned, or be a child");
  auto copy = std::make_shared<Graph>();
  copy->retained = retained;
  std::unordered_map<const Node*, Node*> twins;
  for (const auto& node : nodes()) {
    const auto twin = copy->add(node->work, {});
    twin->cloned_from = node->id;
    if (twin->work.child) twin->work.child = twin->work.child->clone();
    twins[node.get()] = twin.get();
  }
  for (const auto& node : nodes_) {
    for (const Node* dependency : node->dependencies) {
      add_edge(*twins[dependency], *twins[node.get()]);
    }
  }
  return copy;
}

}  // namespace pitchwise::runtime
