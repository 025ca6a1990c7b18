// A graph made ready to launch. Its chains of nodes get a queue each, so branches run concurrently
// and one may wait for a value that another writes.
#pragma once

#include <optional>

#include "runtime/backend.hpp"
#include "runtime/graph.hpp"

namespace pitchwise::runtime {

class Executable {
 public:
  /// Why a graph cannot take the place of the one that was instantiated.
  struct Mismatch {
    enum class Kind : std::uint8_t { topology, node_kind, parameters } kind;
    /// Of the new graph; null if the numbers of nodes differ.
    std::shared_ptr<Node> node;
  };
  /// Whether a node's work may be replaced by other work of its kind. Null allows all.
  using UpdateRule = bool (*)(const Work& before, const Work& after);

  /// Takes a snapshot. Throws Error if the graph has a cycle.
  explicit Executable(const Graph& graph);

  /// Runs after the queue's earlier work and after earlier launches, and before its later work.
  void launch(const std::shared_ptr<Queue>& queue, Backend& backend);

  /// Nodes, those of child graphs included.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool has_kernels() const { return has_kernels_; }
  /// Throws the fault of any kernel's context, since that kernel would not run.
  void check_contexts() const;
  /// Throws Error unless a launch now could make all its allocations and frees.
  void check_memory() const;

  /// These affect later launches only. They throw Error for a node that was not instantiated.
  void replace(const Node& node, Work work, UpdateRule allows);
  void enable(const Node& node, bool enabled);
  [[nodiscard]] bool is_enabled(const Node& node);

  /// Takes over the work of a graph of the same shape, or changes nothing.
  std::optional<Mismatch> update(const Graph& graph, UpdateRule allows);

  Handle handle = 0;
  std::uint64_t flags = 0;
  /// Whether a launch first frees what the one before has left allocated.
  bool frees_on_launch = false;
  /// See Graph::claim().
  std::shared_ptr<const void> claim;
  SyncPoint last_launch;

 private:
  struct ReadyNode {
    std::weak_ptr<Node> node;
    Work work;
    std::shared_ptr<Executable> child;
    std::vector<std::size_t> after;  ///< earlier nodes
    std::size_t branch = 0;
    bool enabled = true;
  };

  void add_node(const Node& node, std::vector<std::size_t> after);
  ReadyNode& ready_node_of(const Node& node);
  ReadyNode& switchable_node_of(const Node& node);
  [[nodiscard]] std::optional<Mismatch> compare(const Executable& other, UpdateRule allows) const;

  std::vector<ReadyNode> nodes_;
  decltype(Graph::retained) retained_;
  std::size_t size_ = 0;
  bool has_kernels_ = false;
  /// Those that allocate or free. Child graphs have none.
  std::vector<std::size_t> memory_nodes_;
  std::unordered_map<std::uint64_t, std::size_t> index_by_node_;
  /// The last node of each branch. The first branch is the launching queue.
  std::vector<std::size_t> branch_ends_;
  std::vector<std::shared_ptr<Queue>> side_queues_;
};

}  // namespace pitchwise::runtime
