#include "ptx/run/workspace.hpp"

#include <sys/mman.h>

#include <atomic>

#include "base/pages.hpp"

namespace pitchwise::ptx {
namespace {

// A shared address is a signed 32-bit offset, so this much on each side catches any.
constexpr std::size_t full_guard = std::size_t{2} << 30;
constexpr std::size_t most_bytes_kept = std::size_t{128} << 20;

// Slots and not a lock, which a fork could leave held.
constinit std::array<std::atomic<Workspace*>, 64> idle;
// Launches that park blocks have many workspaces, and address space for full guards on only some.
constinit std::atomic<std::size_t> in_existence;

}  // namespace

GuardedMemory::GuardedMemory(std::size_t size, std::size_t guard_bytes)
    : size_(round_up(size, base::page_size())) {
  // A process may have a limit on its address space.
  for (const std::size_t guard : {guard_bytes, least_guard}) {
    const std::size_t total = size_ + (2 * guard);
    void* start =
        mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) continue;
    mapping_ = {start, [total](void* mapped) { munmap(mapped, total); }};
    begin_ = static_cast<std::byte*>(start) + guard;
    if (mprotect(begin_, size_, PROT_READ | PROT_WRITE) == 0) return;
  }
  base::fail(ErrorCode::out_of_memory,
             "there are no {} bytes for a block's shared and local memory", size);
}

Workspace::Workspace()
    : shared_(base::max_shared_bytes + (2 * max_alignment),
              in_existence < idle.size() ? full_guard : least_guard) {
  ++in_existence;
}

Workspace::Lease Workspace::lease(std::size_t thread_bytes) {
  Lease result;
  for (std::size_t i = 0; i < idle.size() && !result; ++i) {
    if (idle[i].load(std::memory_order_relaxed) != nullptr) result.reset(idle[i].exchange(nullptr));
  }
  if (!result) result.reset(new Workspace);
  if (result->threads_.size() < thread_bytes) result->threads_ = {thread_bytes, least_guard};
  return result;
}

void Workspace::GiveBack::operator()(Workspace* workspace) const {
  if (workspace->threads_.size() > most_bytes_kept) workspace->threads_ = {};
  for (std::atomic<Workspace*>& slot : idle) {
    Workspace* none = nullptr;
    if (slot.compare_exchange_strong(none, workspace)) return;
  }
  --in_existence;
  delete workspace;
}

std::byte* Workspace::shared(std::size_t bytes) const {
  return shared_.end() - round_up(bytes, max_alignment);
}

bool Workspace::holds(const std::byte* address) const {
  const auto in = [&](const GuardedMemory& range) {
    return std::less_equal<>{}(range.begin(), address) && std::less<>{}(address, range.end());
  };
  return in(shared_) || in(threads_);
}

}  // namespace pitchwise::ptx
