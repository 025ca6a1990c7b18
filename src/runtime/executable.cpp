#include "runtime/executable.hpp"

#include <queue>
#include <set>

#include "runtime/memory.hpp"
#include "runtime/module.hpp"
#include "runtime/pool.hpp"

namespace pitchwise::runtime {
namespace {

// Indices of the nodes, each after its dependencies and otherwise in the order of adding.
std::vector<std::size_t> topological_order(const Nodes& nodes) {
  std::unordered_map<const Node*, std::vector<std::size_t>> dependents;
  std::vector<std::size_t> missing(nodes.size());
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const Node* dependency : nodes[index]->dependencies)
      dependents[dependency].push_back(index);
    missing[index] = nodes[index]->dependencies.size();
    if (missing[index] == 0) ready.push(index);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t dependent : dependents[nodes[order.back()].get()]) {
      if (--missing[dependent] == 0) ready.push(dependent);
    }
  }
  if (order.size() < nodes.size()) {
    refuse(Status::invalid_value, "{} of the graph's {} nodes lie on or after a cycle",
           nodes.size() - order.size(), nodes.size());
  }
  return order;
}

}  // namespace

Executable::Executable(const Graph& graph) : retained_(graph.retained) {
  for (const std::size_t index : topological_order(graph.nodes())) {
    const Node& node = *graph.nodes()[index];
    std::vector<std::size_t> after;
    after.reserve(node.dependencies.size());
    for (const Node* dependency : node.dependencies)
      after.push_back(index_by_node_[dependency->id]);
    std::ranges::sort(after);
    add_node(node, std::move(after));
  }
}

void Executable::add_node(const Node& node, std::vector<std::size_t> after) {
  ReadyNode ready{.node = node.self, .work = node.work, .child = {}, .after = std::move(after)};
  if (node.work.child) {
    node.work.child->check_no_memory_nodes("be a child");
    ready.child = std::make_shared<Executable>(*node.work.child);
  }
  if (node.work.allocation) memory_nodes_.push_back(nodes_.size());
  size_ += ready.child ? 1 + ready.child->size() : 1;
  has_kernels_ |= ready.child ? ready.child->has_kernels() : node.work.kind == Work::Kind::launch;
  // Sharing a branch must add no order, so only a dependency that ends its branch can be continued.
  const auto continued = std::ranges::find_if(ready.after, [&](std::size_t earlier) {
    return branch_ends_[nodes_[earlier].branch] == earlier;
  });
  ready.branch = continued == ready.after.end() ? branch_ends_.size() : nodes_[*continued].branch;
  branch_ends_.resize(std::max(branch_ends_.size(), ready.branch + 1));
  branch_ends_[ready.branch] = index_by_node_[node.id] = nodes_.size();
  nodes_.push_back(std::move(ready));
}

void Executable::launch(const std::shared_ptr<Queue>& queue, Backend& backend) {
  if (!side_queues_.empty() && &side_queues_.front()->backend != &backend) side_queues_.clear();
  while (side_queues_.size() + 1 < branch_ends_.size()) {
    static constinit std::uint64_t made = 0;
    side_queues_.emplace_back(backend.make_queue())->tag.number = ++made;
  }
  follow(*queue, last_launch);
  for (const std::size_t index : memory_nodes_) {
    const Work& work = nodes_[index].work;
    if (work.listing && work.listing->is_live) free_at(work.allocation, end_of(queue));
  }
  const SyncPoint start = end_of(queue);
  for (const auto& side : side_queues_) follow(*side, start);

  std::vector<SyncPoint> ends;
  ends.reserve(nodes_.size());
  for (const ReadyNode& ready : nodes_) {
    const auto& branch = ready.branch == 0 ? queue : side_queues_[ready.branch - 1];
    for (const std::size_t earlier : ready.after) follow(*branch, ends[earlier]);
    if (ready.child) {
      ready.child->launch(branch, backend);
    } else if (ready.enabled) {
      enqueue(ready.work, branch);
    }
    ends.push_back(end_of(branch));
  }
  // Unlike follow(), this also passes on the failure of a branch that has finished.
  for (const auto& side : side_queues_) queue->submit(Dependency{end_of(side), true});
  for (const auto& [object, count] : retained_)
    queue->submit(Retain{AllocationRef(object, nullptr)});
  for (const std::size_t index : memory_nodes_)
    queue->submit(Retain{nodes_[index].work.allocation});
  last_launch = end_of(queue);
}

void Executable::check_memory() const {
  // By device: how many more bytes are in use than now, and the most that this has been.
  std::map<Device*, std::pair<std::ptrdiff_t, std::ptrdiff_t>> growth;
  const auto count = [&](const Allocation& allocation, int sign) {
    auto& [now, most] = growth[allocation.device];
    if (is_budgeted(allocation.kind)) now += sign * static_cast<std::ptrdiff_t>(allocation.size);
    most = std::max(most, now);
  };
  std::set<const Allocation*> own;
  for (const std::size_t index : memory_nodes_) {
    const Work& work = nodes_[index].work;
    if (!work.listing || !work.listing->is_live) continue;
    if (!frees_on_launch) {
      refuse(Status::invalid_value,
             "{} is still allocated from the last launch; free it, or instantiate with the flag "
             "that does",
             describe(*work.allocation));
    }
    count(*work.allocation, -1);
  }
  for (const std::size_t index : memory_nodes_) {
    const Work& work = nodes_[index].work;
    if (work.listing) own.insert(work.allocation.get());
    if (!own.contains(work.allocation.get())) check_freeable(*work.allocation);
    count(*work.allocation, work.listing ? 1 : -1);
  }
  for (const auto& [device, bytes] : growth)
    device->make_room(static_cast<std::size_t>(bytes.second));
}

void Executable::check_contexts() const {
  if (!has_kernels_) return;
  for (const ReadyNode& ready : nodes_) {
    if (ready.child) ready.child->check_contexts();
    if (ready.work.kind != Work::Kind::launch) continue;
    std::get<Launch>(ready.work.commands.front()).module->context().fault.check();
  }
}

Executable::ReadyNode& Executable::ready_node_of(const Node& node) {
  const auto found = index_by_node_.find(node.id);
  if (found == index_by_node_.end()) {
    refuse(Status::invalid_value, "the node was not in the graph when that was instantiated");
  }
  return nodes_[found->second];
}

void Executable::replace(const Node& node, Work work, UpdateRule allows) {
  ReadyNode& ready = ready_node_of(node);
  if (ready.work.kind != work.kind) refuse(Status::invalid_value, "the node is of another type");
  if (work.allocation)
    refuse(Status::invalid_value, "a node that allocates or frees cannot be changed");
  if (allows != nullptr && !allows(ready.work, work))
    refuse(Status::invalid_value, "the node's device or direction cannot change");
  if (ready.child && ready.child->update(*work.child, allows)) {
    refuse(Status::invalid_value, "the new child graph does not match the old one");
  }
  ready.work = std::move(work);
}

Executable::ReadyNode& Executable::switchable_node_of(const Node& node) {
  ReadyNode& ready = ready_node_of(node);
  const Work::Kind kind = ready.work.kind;
  if (kind != Work::Kind::copy && kind != Work::Kind::fill && kind != Work::Kind::launch) {
    refuse(Status::invalid_value, "only copy, memset and kernel nodes can be switched on and off");
  }
  return ready;
}

void Executable::enable(const Node& node, bool enabled) {
  switchable_node_of(node).enabled = enabled;
}

bool Executable::is_enabled(const Node& node) { return switchable_node_of(node).enabled; }

std::optional<Executable::Mismatch> Executable::compare(const Executable& other,
                                                        UpdateRule allows) const {
  using enum Mismatch::Kind;
  if (nodes_.size() != other.nodes_.size()) return Mismatch{topology, nullptr};
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const ReadyNode& mine = nodes_[index];
    const ReadyNode& theirs = other.nodes_[index];
    const auto because = [&](Mismatch::Kind kind) { return Mismatch{kind, theirs.node.lock()}; };
    if (mine.after != theirs.after) return because(topology);
    if (mine.work.kind != theirs.work.kind) return because(node_kind);
    if (allows != nullptr && !allows(mine.work, theirs.work)) return because(parameters);
    if (const auto inner = mine.child ? mine.child->compare(*theirs.child, allows) : std::nullopt)
      return because(inner->kind);
  }
  return std::nullopt;
}

std::optional<Executable::Mismatch> Executable::update(const Graph& graph, UpdateRule allows) {
  Executable fresh(graph);
  if (auto mismatch = compare(fresh, allows)) return mismatch;
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    nodes_[index].work = std::move(fresh.nodes_[index].work);
    nodes_[index].child = std::move(fresh.nodes_[index].child);
  }
  retained_ = std::move(fresh.retained_);
  return std::nullopt;
}

}  // namespace pitchwise::runtime
