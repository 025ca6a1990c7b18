#include "observers/check/guarded_pages.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <map>
#include <mutex>
#include <utility>

#include "base/pages.hpp"
#include "base/signal_chain.hpp"
#include "observers/check/signal_context.hpp"

namespace pitchwise::check {

using plan::Address;
using plan::Bounds;

/// What all GuardedPages share: their table, and the signal handlers.
class PageTraps {
 public:
  static constexpr std::uint8_t unguarded = PROT_READ | PROT_WRITE;

  static PageTraps& instance() {
    static auto* const only = new PageTraps;  // static destructors may touch guarded pages
    return *only;
  }

  static bool on_fault(siginfo_t& info, ucontext_t& context);

  void give_up() {
    has_lapsed = true;
    for (const auto& [end, range] : std::exchange(by_end, {})) {
      open(*range);
      range->pages_.clear();
    }
  }

  static void open(const GuardedPages& range) {
    mprotect(reinterpret_cast<void*>(range.bounds_.low), range.bounds_.high - range.bounds_.low,
             unguarded);
  }

  std::mutex mutex;
  std::map<Address, GuardedPages*> by_end;
  bool is_suspended = false;
  bool has_lapsed = false;
  /// Counts the changes of protection.
  std::uint64_t changes = 0;

 private:
  /// Each costs two signals and two changes of protection, so these take several seconds.
  static constexpr std::size_t most_steps = 250'000;

  struct Fault {
    Address address;
    bool is_write;
  };
  struct ThreadState {
    /// Those of the instruction that is being let through. A gather may have one for each lane.
    std::array<Fault, 32> faults;
    std::size_t count;
    bool has_stepped;
    Address last_address;
    std::uint64_t changes_at_last_retry;
  };
  static inline constinit thread_local ThreadState thread{};

  enum class Outcome : std::uint8_t { not_ours, retry, step, left_open };

  // The child has a checker of its own, and none of the work.
  PageTraps() {
    pthread_atfork([] { instance().mutex.lock(); }, [] { instance().mutex.unlock(); },
                   [] {
                     instance().give_up();
                     instance().has_lapsed = false;
                     instance().mutex.unlock();
                   });
  }

  [[nodiscard]] GuardedPages* range_at(Address address) const {
    const auto next = by_end.upper_bound(address);
    return next != by_end.end() && next->second->bounds_.low <= address ? next->second : nullptr;
  }

  Outcome let_through(Fault fault);
  static void tell_listener(Fault fault, bool ends_step);
  static bool on_trap(siginfo_t& info, ucontext_t& context);

  std::size_t steps_ = 0;
};

PageTraps::Outcome PageTraps::let_through(Fault fault) {
  const std::scoped_lock lock(mutex);
  const Bounds byte{fault.address, fault.address + 1};
  GuardedPages* range = range_at(fault.address);
  if (range == nullptr || range->pages_of(byte).front().protection == unguarded) {
    // Another thread may have opened it since. If nothing has changed, the fault is the program's.
    return std::exchange(thread.changes_at_last_retry, changes) != changes ? Outcome::retry
                                                                           : Outcome::not_ours;
  }
  // A host that polls one word has nothing better to do, so that is free.
  if (std::exchange(thread.last_address, fault.address) != fault.address) ++steps_;
  if (can_single_step && steps_ < most_steps && thread.count < thread.faults.size()) {
    thread.faults[thread.count++] = fault;
    range->count(byte, Guard::open, true);
    return Outcome::step;
  }
  has_lapsed = true;
  range->pages_of(byte).front().is_waived = true;
  range->protect(range->pages_of(byte));
  return Outcome::left_open;
}

void PageTraps::tell_listener(Fault fault, bool ends_step) {
  std::unique_lock lock(instance().mutex);
  GuardedPages* range = instance().range_at(fault.address);
  if (range == nullptr) return;
  if (ends_step) range->count({fault.address, fault.address + 1}, Guard::open, false);
  GuardedPages::Listener& listener = range->listener_;
  lock.unlock();
  listener.host_accessed(fault.address, fault.is_write);
}

bool PageTraps::on_fault(siginfo_t& info, ucontext_t& context) {
  if (info.si_code != SEGV_ACCERR) return false;
  const int callers_error = errno;
  const Fault fault{plan::address_of(info.si_addr), faulted_on_write(context)};
  const Outcome outcome = instance().let_through(fault);
  if (outcome == Outcome::step) {
    // The listener is told after the step, since this may be a small alternate stack.
    base::filter_signal(SIGTRAP, on_trap);
    sigdelset(&context.uc_sigmask, SIGTRAP);
    thread.has_stepped = true;
    set_single_step(context, true);
  } else if (outcome == Outcome::left_open) {
    // A stack is taken to hold return addresses, which lie after the instruction that they name.
    shift_instruction_pointer(context, 1);
    tell_listener(fault, false);
    shift_instruction_pointer(context, -1);
  }
  errno = callers_error;
  return outcome != Outcome::not_ours;
}

bool PageTraps::on_trap(siginfo_t& info, ucontext_t& context) {
  if (info.si_code != TRAP_TRACE || !thread.has_stepped) return false;
  const int callers_error = errno;
  set_single_step(context, false);
  while (thread.count > 0) tell_listener(thread.faults[--thread.count], true);
  errno = callers_error;
  return true;
}

GuardedPages::GuardedPages(Bounds bounds, Listener& listener)
    : bounds_(bounds),
      listener_(listener),
      pages_((bounds.high - bounds.low) / base::page_size(), {.protection = PageTraps::unguarded}) {
  PageTraps& traps = PageTraps::instance();
  const std::scoped_lock lock(traps.mutex);
  traps.by_end[bounds.high] = this;
}

void GuardedPages::end() {
  PageTraps& traps = PageTraps::instance();
  const std::scoped_lock lock(traps.mutex);
  if (pages_.empty()) return;
  if (guards_ > 0) PageTraps::open(*this);
  ++traps.changes;
  pages_ = {};
  traps.by_end.erase(bounds_.high);
}

std::span<GuardedPages::Page> GuardedPages::pages_of(Bounds bytes) {
  if (pages_.empty() || !bytes.meets(bounds_)) return {};
  const std::size_t first = (std::max(bytes.low, bounds_.low) - bounds_.low) / base::page_size();
  const std::size_t last =
      (std::min(bytes.high, bounds_.high) - 1 - bounds_.low) / base::page_size();
  return std::span(pages_).subspan(first, last + 1 - first);
}

void GuardedPages::count(Bounds bytes, Guard guard, bool adds) {
  const std::span<Page> pages = pages_of(bytes);
  for (Page& page : pages) {
    std::uint32_t& claims = page.claims[static_cast<std::size_t>(guard)];
    adds ? ++claims : --claims;
    if (adds && guard != Guard::open) page.is_waived = false;
  }
  if (guard != Guard::open) adds ? ++guards_ : --guards_;
  protect(pages);
}

void GuardedPages::protect(std::span<Page> pages) {
  PageTraps& traps = PageTraps::instance();
  const auto wanted = [&](const Page& page) -> std::uint8_t {
    const auto& [writes, all_accesses, open] = page.claims;
    if (traps.is_suspended || page.is_waived || open > 0) return PageTraps::unguarded;
    if (all_accesses > 0) return PROT_NONE;
    return writes > 0 ? PROT_READ : PageTraps::unguarded;
  };
  for (auto page = pages.begin(); page != pages.end();) {
    const std::uint8_t protection = wanted(*page);
    if (page->protection == protection) {
      ++page;
      continue;
    }
    const auto first = static_cast<std::size_t>(&*page - pages_.data());
    std::size_t size = 0;
    for (; page != pages.end() && wanted(*page) == protection; ++page) {
      page->protection = protection;
      size += base::page_size();
    }
    ++traps.changes;
    auto* start = reinterpret_cast<void*>(bounds_.low + (first * base::page_size()));
    // As when the process has all the mappings that it may have. The program needs some too.
    if (mprotect(start, size, protection) != 0) return traps.give_up();
  }
}

void GuardedPages::waive(Address address) {
  const std::scoped_lock lock(PageTraps::instance().mutex);
  const std::span<Page> pages = pages_of({address, address + 1});
  for (Page& page : pages) page.is_waived = true;
  protect(pages);
}

void GuardedPages::suspend(bool is_suspended) {
  PageTraps& traps = PageTraps::instance();
  const std::scoped_lock lock(traps.mutex);
  if (std::exchange(traps.is_suspended, is_suspended) == is_suspended) return;
  for (const auto& [end, range] : traps.by_end) {
    if (range->guards_ > 0) range->protect(range->pages_);
    if (traps.by_end.empty()) return;  // it has given up
  }
}

bool GuardedPages::has_lapsed() {
  const std::scoped_lock lock(PageTraps::instance().mutex);
  return PageTraps::instance().has_lapsed;
}

void GuardedPages::catch_faults() { base::filter_signal(SIGSEGV, PageTraps::on_fault); }

PageClaim::PageClaim(std::shared_ptr<GuardedPages> pages, Bounds bytes, Guard guard)
    : pages_(std::move(pages)), bytes_(bytes), guard_(guard) {
  if (!pages_) return;
  const std::scoped_lock lock(PageTraps::instance().mutex);
  pages_->count(bytes_, guard_, true);
}

PageClaim::~PageClaim() {
  if (!pages_) return;
  const std::scoped_lock lock(PageTraps::instance().mutex);
  pages_->count(bytes_, guard_, false);
}

}  // namespace pitchwise::check
