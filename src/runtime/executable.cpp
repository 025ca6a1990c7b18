#include "runtime/executable.hpp"

#include <queue>

#include "runtime/module.hpp"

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
    for (const Node* dependency : node.dependencies) after.push_back(step_by_node_[dependency->id]);
    std::ranges::sort(after);
    add_step(node, std::move(after));
  }
}

void Executable::add_step(const Node& node, std::vector<std::size_t> after) {
  Step step{.work = node.work, .child = {}, .after = std::move(after)};
  if (node.work.child) step.child = std::make_shared<Executable>(*node.work.child);
  size_ += step.child ? 1 + step.child->size() : 1;
  has_kernels_ |= step.child ? step.child->has_kernels() : node.work.kind == Work::Kind::launch;
  // Sharing a lane must add no order, so only a dependency that ends its lane can be continued.
  const auto continued = std::ranges::find_if(
      step.after, [&](std::size_t earlier) { return lane_ends_[steps_[earlier].lane] == earlier; });
  step.lane = continued == step.after.end() ? lane_ends_.size() : steps_[*continued].lane;
  lane_ends_.resize(std::max(lane_ends_.size(), step.lane + 1));
  lane_ends_[step.lane] = step_by_node_[node.id] = steps_.size();
  steps_.push_back(std::move(step));
}

void Executable::launch(const std::shared_ptr<Queue>& queue, Backend& backend) {
  while (side_queues_.size() + 1 < lane_ends_.size()) {
    static constinit std::uint64_t made = 0;
    side_queues_.emplace_back(backend.make_queue())->tag.number = ++made;
  }
  follow(*queue, last_launch);
  const Point start = end_of(queue);
  for (const auto& side : side_queues_) follow(*side, start);

  std::vector<Point> ends;
  ends.reserve(steps_.size());
  for (const Step& step : steps_) {
    const auto& lane = step.lane == 0 ? queue : side_queues_[step.lane - 1];
    for (const std::size_t earlier : step.after) follow(*lane, ends[earlier]);
    if (step.child) {
      step.child->launch(lane, backend);
    } else if (step.enabled) {
      enqueue(step.work, lane);
    }
    ends.push_back(end_of(lane));
  }
  // Unlike follow(), this also passes on the failure of a lane that has finished.
  for (const auto& side : side_queues_) queue->submit(After{end_of(side), true});
  for (const auto& [object, count] : retained_) queue->submit(Keep{Hold(object, nullptr)});
  last_launch = end_of(queue);
}

void Executable::check_contexts() const {
  if (!has_kernels_) return;
  for (const Step& step : steps_) {
    if (step.child) step.child->check_contexts();
    if (step.work.kind != Work::Kind::launch) continue;
    std::get<Launch>(step.work.commands.front()).module->context().fault.check();
  }
}

Executable::Step& Executable::step_of(const Node& node) {
  const auto found = step_by_node_.find(node.id);
  if (found == step_by_node_.end()) {
    refuse(Status::invalid_value, "the node was not in the graph when that was instantiated");
  }
  return steps_[found->second];
}

void Executable::replace(const Node& node, Work work) {
  Step& step = step_of(node);
  if (step.work.kind != work.kind) refuse(Status::invalid_value, "the node is of another type");
  if (step.child && step.child->update(*work.child)) {
    refuse(Status::invalid_value, "the new child graph has another shape");
  }
  step.work = std::move(work);
}

void Executable::enable(const Node& node, bool enabled) {
  Step& step = step_of(node);
  const Work::Kind kind = step.work.kind;
  if (kind != Work::Kind::copy && kind != Work::Kind::fill && kind != Work::Kind::launch) {
    refuse(Status::invalid_value, "only copy, memset and kernel nodes can be switched on and off");
  }
  step.enabled = enabled;
}

bool Executable::is_enabled(const Node& node) { return step_of(node).enabled; }

std::optional<Executable::Mismatch> Executable::compare(const Executable& other) const {
  if (steps_.size() != other.steps_.size()) return Mismatch::topology;
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const Step& mine = steps_[index];
    const Step& theirs = other.steps_[index];
    if (mine.after != theirs.after) return Mismatch::topology;
    if (mine.work.kind != theirs.work.kind) return Mismatch::node_kind;
    if (const auto mismatch = mine.child ? mine.child->compare(*theirs.child) : std::nullopt) {
      return mismatch;
    }
  }
  return std::nullopt;
}

std::optional<Executable::Mismatch> Executable::update(const Graph& graph) {
  Executable fresh(graph);
  if (const auto mismatch = compare(fresh)) return mismatch;
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    steps_[index].work = std::move(fresh.steps_[index].work);
    steps_[index].child = std::move(fresh.steps_[index].child);
  }
  retained_ = std::move(fresh.retained_);
  return std::nullopt;
}

}  // namespace pitchwise::runtime
