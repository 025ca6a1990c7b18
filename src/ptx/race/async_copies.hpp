// The cp.async copies of one block that their threads have not waited for.
#pragma once

#include <deque>
#include <vector>

#include "base/function_ref.hpp"
#include "ptx/race/epoch.hpp"

namespace pitchwise::ptx {

class AsyncCopies {
 public:
  /// Its bytes lie within the block's shared memory.
  struct Copy {
    Epoch epoch = 0;
    std::uint64_t offset = 0;
    std::uint32_t bytes = 0;
    std::uint32_t value = 0;
  };

  /// Forgets the copies of an earlier block.
  void enter(Epoch block_started);
  void issue(const Copy& copy);
  void commit(std::uint32_t thread) { ++of_thread(thread).groups; }
  /// Ends the thread's copies in all committed groups but the latest few.
  void await(std::uint32_t thread, std::uint64_t groups_left,
             base::FunctionRef<const Copy&> completed);
  /// The thread's copies stay in flight until end_tied(), or until any thread has waited for
  /// groups. Which barrier and phase they belong to is left to the order that the barrier gives.
  void tie_to_barrier(std::uint32_t thread, base::FunctionRef<const Copy&> tied);
  void end_tied();

  /// A copy to any of these bytes that is in flight, or null.
  [[nodiscard]] const Copy* writing(std::uint64_t offset, std::size_t bytes) const;

 private:
  static constexpr std::size_t word_bytes = 4;

  struct Thread {
    /// Oldest first, each with the number of its group.
    std::deque<std::pair<Copy, std::uint64_t>> copies;
    std::uint64_t groups = 0;
  };

  Thread& of_thread(std::uint32_t thread);
  /// In the words that are still this copy's.
  void replace(const Copy& copy, const Copy* other);

  Epoch block_started_ = 0;
  std::deque<Thread> threads_;
  std::deque<Copy> tied_;
  /// For each word of shared memory, the latest copy to it if that is in flight.
  std::vector<const Copy*> words_;
};

}  // namespace pitchwise::ptx
