#include "backends/gpu/stock.hpp"

#include <bit>

namespace pitchwise::gpu {
namespace {

constexpr std::size_t least_block = std::size_t{8} << 10;
// The driver takes long over an allocation, so small blocks are cut from one.
constexpr std::size_t least_slab = std::size_t{1} << 20;

}  // namespace

Stock::Loan& Stock::open_loan() {
  const std::scoped_lock lock(mutex_);
  if (idle_ == nullptr) collect();
  if (idle_ == nullptr) {
    EventHandle event = make_event(false);
    idle_ = &loans_.emplace_back();
    idle_->used_until = event;
  }
  return *std::exchange(idle_, idle_->next);
}

Address Stock::take(Loan& loan, Place place, std::size_t bytes) {
  const std::size_t size = std::bit_ceil(std::max(bytes, least_block));
  const std::size_t index =
      static_cast<std::size_t>(std::countr_zero(size)) + (place == Place::device ? 0 : 64);
  const std::scoped_lock lock(mutex_);
  std::vector<Address>& shelf = shelves_[index];
  if (shelf.empty()) collect();
  if (shelf.empty()) {
    const BesideCaptures beside_captures;
    const std::size_t slab_size = std::max(size, least_slab);
    Address slab = 0;
    place == Place::device ? driver().cuMemAlloc(&slab, slab_size)
                           : driver().cuMemHostAlloc(&slab, slab_size, 0);
    for (std::size_t offset = 0; offset < slab_size; offset += size) shelf.push_back(slab + offset);
  }
  loan.blocks.push_back({shelf.back(), index});
  shelf.pop_back();
  return loan.blocks.back().start;
}

void Stock::end_after(Loan& loan, StreamHandle stream) {
  driver().cuEventRecord(loan.used_until, stream);
  loan.next = nullptr;
  const std::scoped_lock lock(mutex_);
  const auto line = std::ranges::find(lines_, stream, &Line::stream);
  if (line == lines_.end()) return lines_.push_back({stream, &loan, &loan});
  std::exchange(line->last, &loan)->next = &loan;
}

void Stock::end_with(Loan& loan, GraphHandle graph) {
  constexpr unsigned no_destructor_sync = 1;
  constexpr unsigned move_reference = 1;
  // The driver may call this under its own locks, so it takes none.
  const Destructor drop = [](void* dropped) {
    static_cast<Loan*>(dropped)->dropped_by_graph = true;
  };
  loan.dropped_by_graph = false;
  void* object = nullptr;
  driver().cuUserObjectCreate(&object, &loan, drop, 1, no_destructor_sync);
  driver().cuGraphRetainUserObject(graph, object, 1, move_reference);
  const std::scoped_lock lock(mutex_);
  in_graphs_.push_back(&loan);
}

void Stock::end_now(Loan& loan) {
  const std::scoped_lock lock(mutex_);
  shelve(loan);
}

void Stock::collect() {
  const BesideCaptures beside_captures;
  for (std::size_t index = lines_.size(); index-- > 0;) {
    Loan*& first = lines_[index].first;
    while (first != nullptr && has_happened(first->used_until)) {
      shelve(*std::exchange(first, first->next));
    }
    if (first != nullptr) continue;
    lines_[index] = lines_.back();
    lines_.pop_back();
  }
  std::erase_if(in_graphs_, [&](Loan* loan) {
    if (!loan->dropped_by_graph) return false;
    shelve(*loan);
    return true;
  });
}

void Stock::shelve(Loan& loan) {
  for (const Block& block : loan.blocks) shelves_[block.shelf].push_back(block.start);
  loan.blocks.clear();
  loan.next = std::exchange(idle_, &loan);
}

Address Lease::take(Place place, std::size_t bytes) {
  if (loan_ == nullptr) {
    loan_ = &stock_.open_loan();
    if (graph_ != nullptr) stock_.end_with(*loan_, graph_);
  }
  return stock_.take(*loan_, place, bytes);
}

Lease::~Lease() {
  if (loan_ == nullptr || graph_ != nullptr) return;
  try {
    stream_ ? stock_.end_after(*loan_, *stream_) : stock_.end_now(*loan_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // Nothing tells when the blocks are free, so they stay out of use.
  }
}

}  // namespace pitchwise::gpu
