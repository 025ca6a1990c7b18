// Sees the host's accesses to chosen pages, by taking their permissions away.
//
// An access that faults is then let through: its page is opened for that one instruction. The
// device uses the same addresses, so it must hold open what it touches. A system call does not
// fault, but fails with EFAULT. All is thread-safe, under a mutex below which none is taken.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "plan/region.hpp"

namespace pitchwise::check {

/// What a party wants of some pages. The claims on a page are counted.
enum class Guard : std::uint8_t {
  writes,
  all_accesses,
  open,  ///< overrides the others
};

/// Whole pages, which hold nothing but the program's own data, and may be read and written.
class GuardedPages {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    /// Called in a signal handler of the thread that makes the access, with its first byte.
    virtual void host_accessed(plan::Address address, bool is_write) = 0;
  };

  GuardedPages(plan::Bounds bounds, Listener& listener);
  ~GuardedPages() { end(); }
  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;

  [[nodiscard]] plan::Bounds bounds() const { return bounds_; }
  /// Leaves the page of this address open until it is next guarded.
  void waive(plan::Address address);
  /// Opens all pages for good.
  void end();

  /// Opens the pages of all objects, or guards them again.
  static void suspend(bool is_suspended);
  /// Whether a page had to be left open although it was guarded: since the system has refused, or
  /// there were too many accesses to let through one by one.
  static bool has_lapsed();
  /// Puts our signal handler in front again.
  static void catch_faults();

 private:
  friend class PageClaim;
  friend class PageTraps;

  struct Page {
    std::array<std::uint32_t, 3> claims{};  ///< by Guard
    bool is_waived = false;
    std::uint8_t protection;
  };

  // Under the mutex.
  [[nodiscard]] std::span<Page> pages_of(plan::Bounds bytes);
  void count(plan::Bounds bytes, Guard guard, bool adds);
  void protect(std::span<Page> pages);

  plan::Bounds bounds_;
  Listener& listener_;
  /// Empty after the end.
  std::vector<Page> pages_;
  std::size_t guards_ = 0;
};

/// Holds for its lifetime, on those of `pages` that `bytes` touch. `pages` may be null.
class PageClaim {
 public:
  PageClaim(std::shared_ptr<GuardedPages> pages, plan::Bounds bytes, Guard guard);
  ~PageClaim();
  PageClaim(PageClaim&&) = default;
  PageClaim& operator=(PageClaim&&) = delete;

 private:
  std::shared_ptr<GuardedPages> pages_;
  plan::Bounds bytes_;
  Guard guard_;
};

}  // namespace pitchwise::check
