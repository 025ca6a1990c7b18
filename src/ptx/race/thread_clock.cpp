#include "ptx/race/thread_clock.hpp"

namespace pitchwise::ptx {
namespace {

constexpr unsigned branch_bits = 3;
constexpr std::size_t branch_width = std::size_t{1} << branch_bits;
using Leaf = std::array<BlockTime, base::warp_size>;
using Branch = std::array<std::shared_ptr<const void>, branch_width>;

// A block has a leaf for each warp, and after those one whose first entry stands for all its
// threads.
constexpr std::uint32_t whole_block = base::max_block_threads / base::warp_size;
constexpr std::uint64_t key_of(std::uint64_t block, std::uint32_t warp) {
  return (block * 2 * whole_block) + warp;
}

template <class Entries>
const Entries& entries_of(const std::shared_ptr<const void>& node) {
  return *static_cast<const Entries*>(node.get());
}

}  // namespace

ThreadClock::ThreadClock(std::uint64_t key, Node leaf) : root_(std::move(leaf)) {
  for (; key != 0; key >>= branch_bits, ++height_) {
    const auto branch = std::make_shared<Branch>();
    (*branch)[key % branch_width] = std::move(root_);
    root_ = branch;
  }
}

ThreadClock ThreadClock::of_lanes(std::uint64_t block, std::uint32_t warp, Lanes lanes,
                                  BlockTime time) {
  Leaf times{};
  for_lanes(lanes, [&](std::uint32_t lane) { times[lane] = time; });
  return of_warp(block, warp, times);
}

ThreadClock ThreadClock::of_warp(std::uint64_t block, std::uint32_t warp, const Leaf& times) {
  return {key_of(block, warp), std::make_shared<Leaf>(times)};
}

ThreadClock ThreadClock::of_block(std::uint64_t block, BlockTime time) {
  return of_lanes(block, whole_block, 1, time);
}

// Of two equal nodes it takes theirs, so that clocks which keep meeting come to share all nodes.
ThreadClock::Node ThreadClock::joined(const Node& ours, const Node& theirs, unsigned height) {
  if (!ours || ours == theirs) return theirs;
  if (!theirs) return ours;
  const auto join_entries = [&]<class Entries>(Entries all, const auto& combine) -> Node {
    const auto& a = entries_of<Entries>(ours);
    const auto& b = entries_of<Entries>(theirs);
    std::ranges::transform(a, b, all.begin(), combine);
    if (all == b) return theirs;
    return all == a ? ours : std::make_shared<Entries>(std::move(all));
  };
  if (height == 0)
    return join_entries(Leaf{}, [](BlockTime a, BlockTime b) { return std::max(a, b); });
  return join_entries(Branch{},
                      [&](const Node& a, const Node& b) { return joined(a, b, height - 1); });
}

void ThreadClock::grow_to(unsigned height) {
  for (; height_ < height; ++height_) root_ = std::make_shared<Branch>(Branch{std::move(root_)});
}

void ThreadClock::join(const ThreadClock& other) {
  if (other.empty() || root_ == other.root_) return;
  ThreadClock theirs = other;
  if (!empty()) {
    grow_to(theirs.height_);
    theirs.grow_to(height_);
    theirs.root_ = joined(root_, theirs.root_, height_);
  }
  *this = std::move(theirs);
}

BlockTime ThreadClock::time_at(std::uint64_t key, std::uint32_t lane) const {
  if (key >> (branch_bits * height_) != 0) return 0;
  const Node* node = &root_;
  for (unsigned height = height_; height > 0 && *node; --height)
    node = &entries_of<Branch>(*node)[(key >> (branch_bits * (height - 1))) % branch_width];
  return *node ? entries_of<Leaf>(*node)[lane] : 0;
}

bool ThreadClock::knows(std::uint64_t block, std::uint32_t thread, BlockTime time) const {
  return !empty() &&
         (time < time_at(key_of(block, whole_block), 0) ||
          time < time_at(key_of(block, thread / base::warp_size), thread % base::warp_size));
}

}  // namespace pitchwise::ptx
