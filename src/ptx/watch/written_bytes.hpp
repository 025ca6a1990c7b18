// The bytes that a launch has been the first to write.
#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "ptx/watch/pages.hpp"

namespace pitchwise::ptx {

/// All of a launch's host threads use it, each through a View of its own. A byte is added before
/// any other block can observe the write, so the kernel's own synchronisation also orders these
/// relaxed atomics.
class WrittenBytes {
  static constexpr std::uint64_t page_words = 1024;
  using Word = std::atomic<std::uint64_t>;
  using Page = std::array<Word, page_words>;

 public:
  class View {
   public:
    explicit View(WrittenBytes& all) : all_(all) {}

    void add(std::uintptr_t address, std::size_t bytes);
    [[nodiscard]] bool has_all(std::uintptr_t address, std::size_t bytes);
    [[nodiscard]] bool has_any(std::uintptr_t address, std::size_t bytes);

   private:
    Word& word(std::uint64_t index);

    WrittenBytes& all_;
    RecentPages<Page> recent_;
  };

 private:
  Page& page(std::uint64_t number);

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Page> pages_;
};

}  // namespace pitchwise::ptx
