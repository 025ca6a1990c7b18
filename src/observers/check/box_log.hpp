// An append-only log of boxes, with a search for those that overlap a given box.
#pragma once

#include <memory>
#include <vector>

#include "observers/check/row_grid.hpp"

namespace pitchwise::check {

/// Adding takes constant time. Search trees are built only when a search would otherwise be long.
/// They split boxes by address and by address modulo the usual pitches, so interleaved rows are
/// told apart in logarithmic time too. If searches still meet many boxes in vain, as among unlike
/// pitches, the small boxes move to a RowGrid.
class BoxLog {
 public:
  struct Entry {
    Box box;
    /// Above 0, and never below that of an earlier entry.
    std::uint64_t order;
    /// Of entries with the same box and tag, only the last is sure to be kept.
    std::uint32_t tag = 0;
    /// For the caller; the log does not read it.
    std::uint64_t time = 0;
  };

  void add(const Entry& entry);
  /// Makes room for so many more entries.
  void reserve(std::size_t more) {
    if (more > entries_.capacity()) entries_.reserve(entries_.size() + more);
  }
  /// Entries of this order and below are no longer needed.
  void retire(std::uint64_t order);

  /// Visits the entries above an order that share a byte with `box`, until `done` is set.
  void search(const Box& box, std::uint64_t above,
              base::FunctionRef<const Entry&, bool& /*done*/> visit);

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  /// A box's ranges of addresses: absolute, modulo the slice pitch, and modulo the row pitch.
  using Extents = std::array<Bounds, 3>;

  struct Node {
    Extents extents;
    std::uint64_t newest = 0;
  };

  /// A balanced tree over some consecutive entries. Node n has the children 2n + 1 and 2n + 2.
  struct Tree {
    std::size_t first_entry = 0;
    std::size_t slice_pitch = 0;
    std::size_t pitch = 0;
    std::vector<std::uint32_t> members;
    std::vector<Node> nodes;

    [[nodiscard]] Extents extents_of(const Box& box) const;
  };

  struct Member;
  struct Search;

  void compact();
  void drop_index();
  void index_all();
  [[nodiscard]] bool is_for_grid(const Entry& entry) const;
  void search_grid(Search& search);
  void note_misses(std::size_t misses);
  static void build(Tree& tree, std::size_t node, std::span<Member> members);

  std::vector<Entry> entries_;
  Bounds bounds_;
  std::uint64_t retired_ = 0;
  std::size_t compacted_size_ = 0;
  /// The trees cover the first `indexed_` entries, and each over twice as many as the next.
  /// They leave out those that are in the grid.
  std::vector<Tree> trees_;
  std::size_t indexed_ = 0;
  std::unique_ptr<RowGrid> grid_;
  /// Comparisons in vain beyond the usual few, and how many make it worth asking for a grid.
  std::size_t misses_ = 0;
  std::size_t most_misses_ = 0;
};

}  // namespace pitchwise::check
