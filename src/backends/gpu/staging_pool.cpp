#include "backends/gpu/staging_pool.hpp"

#include <bit>

#include "runtime/call_scope.hpp"

namespace pitchwise::gpu {
namespace {

constexpr std::size_t least_chunk = std::size_t{8} << 10;
// The driver takes long over an allocation, so small chunks are cut from one.
constexpr std::size_t least_slab = std::size_t{1} << 20;

}  // namespace

StagingPool::Loan& StagingPool::open_loan() {
  const std::scoped_lock lock(mutex_);
  if (idle_ == nullptr) collect();
  if (idle_ == nullptr) {
    const InContext in_context(context_);
    EventHandle event = make_event(false);
    idle_ = &loans_.emplace_back();
    idle_->used_until = event;
  }
  return *std::exchange(idle_, idle_->next);
}

Address StagingPool::take(Loan& loan, MemorySpace space, std::size_t bytes) {
  const std::size_t size = std::bit_ceil(std::max(bytes, least_chunk));
  const std::size_t index =
      static_cast<std::size_t>(std::countr_zero(size)) + (space == MemorySpace::device ? 0 : 64);
  const std::scoped_lock lock(mutex_);
  std::vector<Address>& free_list = free_lists_[index];
  if (free_list.empty()) collect();
  if (free_list.empty()) {
    const RelaxedCaptureMode relaxed_capture;
    const InContext in_context(context_);
    const runtime::InternalUse internal;
    const std::size_t slab_size = std::max(size, least_slab);
    Address slab = 0;
    space == MemorySpace::device ? driver().cuMemAlloc(&slab, slab_size)
                                 : driver().cuMemHostAlloc(&slab, slab_size, 0);
    for (std::size_t offset = 0; offset < slab_size; offset += size)
      free_list.push_back(slab + offset);
  }
  loan.chunks.push_back({free_list.back(), index});
  free_list.pop_back();
  return loan.chunks.back().start;
}

void StagingPool::end_after(Loan& loan, StreamHandle stream) {
  driver().cuEventRecord(loan.used_until, stream);
  loan.next = nullptr;
  const std::scoped_lock lock(mutex_);
  const auto line = std::ranges::find(by_stream_, stream, &StreamLoans::stream);
  if (line == by_stream_.end()) return by_stream_.push_back({stream, &loan, &loan});
  std::exchange(line->last, &loan)->next = &loan;
}

void StagingPool::end_with(Loan& loan, GraphHandle graph) {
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

void StagingPool::end_now(Loan& loan) {
  const std::scoped_lock lock(mutex_);
  recycle(loan);
}

void StagingPool::collect() {
  const RelaxedCaptureMode relaxed_capture;
  for (std::size_t index = by_stream_.size(); index-- > 0;) {
    Loan*& first = by_stream_[index].first;
    while (first != nullptr && has_happened(first->used_until)) {
      recycle(*std::exchange(first, first->next));
    }
    if (first != nullptr) continue;
    by_stream_[index] = by_stream_.back();
    by_stream_.pop_back();
  }
  std::erase_if(in_graphs_, [&](Loan* loan) {
    if (!loan->dropped_by_graph) return false;
    recycle(*loan);
    return true;
  });
}

void StagingPool::recycle(Loan& loan) {
  for (const Chunk& chunk : loan.chunks) free_lists_[chunk.free_list].push_back(chunk.start);
  loan.chunks.clear();
  loan.next = std::exchange(idle_, &loan);
}

Address Lease::take(MemorySpace space, std::size_t bytes) {
  if (loan_ == nullptr) {
    loan_ = &pool_.open_loan();
    if (graph_ != nullptr) pool_.end_with(*loan_, graph_);
  }
  return pool_.take(*loan_, space, bytes);
}

Lease::~Lease() {
  if (loan_ == nullptr || graph_ != nullptr) return;
  try {
    stream_ ? pool_.end_after(*loan_, *stream_) : pool_.end_now(*loan_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // Nothing tells when the chunks are free, so they stay out of use.
  }
}

}  // namespace pitchwise::gpu
