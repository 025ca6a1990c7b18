// Commands and the order between them, kept for later.
#pragma once

#include <any>
#include <map>
#include <span>

#include "runtime/command.hpp"
#include "runtime/handles.hpp"

namespace pitchwise::runtime {

struct Event;
class Graph;

/// What one node does.
struct Work {
  enum class Kind : std::uint8_t {
    empty,
    copy,
    fill,
    call,
    memory_ops,
    record,
    wait,
    child,
    launch,
    allocate,
    free
  };

  Kind kind = Kind::empty;
  std::vector<Command> commands = {};
  std::shared_ptr<Event> event = {};  ///< for record and wait
  std::shared_ptr<Graph> child = {};
  std::shared_ptr<Allocation> allocation = {};  ///< for allocate and free
  /// For allocate: keeps the address known between launches.
  std::shared_ptr<InGraph> listing = {};
  /// The caller's own description, for queries.
  std::any parameters = {};
  CallSite site = current_site();
};

/// The work of a command that a user can submit.
Work work_of(Command command);

struct Node {
  Graph* graph = nullptr;  ///< null once removed
  std::uint64_t id = fresh_id();
  std::uint64_t cloned_from = 0;
  Work work = {};
  /// These may list removed nodes, until the next call of Graph::nodes().
  std::vector<Node*> dependencies = {};
  std::vector<Node*> dependents = {};
  std::weak_ptr<Node> self = {};
  Handle handle = 0;
};

using Nodes = std::vector<std::shared_ptr<Node>>;

/// Members throw Error, and change nothing, for a node of another graph or a repeated edge. A graph
/// that allocates or frees can only grow, and cannot be cloned.
class Graph {
 public:
  struct Edge {
    std::shared_ptr<Node> from;
    std::shared_ptr<Node> to;
  };

  Graph() = default;
  ~Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  std::shared_ptr<Node> add(Work work, const Nodes& dependencies);
  void remove(Node& node);
  void link(std::span<const Edge> edges);
  void unlink(std::span<const Edge> edges);
  void check_members(const Nodes& nodes) const;

  /// In the order in which they were added.
  [[nodiscard]] const Nodes& nodes() const;
  [[nodiscard]] std::vector<Edge> edges() const;
  /// Child graphs are cloned too.
  [[nodiscard]] std::shared_ptr<Graph> clone() const;
  [[nodiscard]] bool has_memory_nodes() const { return !last_memory_nodes_.empty(); }
  /// Refuses an action, such as "be cloned", that a graph with memory nodes cannot take.
  void check_no_memory_nodes(const char* action) const;
  /// For the executable that is made or updated from it. While that holds the claim, and if there
  /// are memory nodes, check_unclaimed() refuses any other.
  [[nodiscard]] std::shared_ptr<const void> claim();
  void check_unclaimed(const void* own_claim) const;

  Handle handle = 0;

  /// The caller's objects, and how many references to each the graph has. Clones, executables and
  /// their launches keep them too.
  std::map<std::shared_ptr<const void>, std::uint64_t> retained;

 private:
  void check_edges(std::span<const Edge> edges, bool present) const;
  void sweep() const;
  void note_memory_node(const Work& work);
  std::weak_ptr<const void> claim_;

  /// Removed nodes stay until a sweep, so that removing takes constant time.
  mutable Nodes nodes_;
  mutable std::size_t removed_ = 0;
  /// By the allocation's id: whether the last node for it allocates or frees.
  std::map<std::uint64_t, Work::Kind> last_memory_nodes_;
};

}  // namespace pitchwise::runtime
