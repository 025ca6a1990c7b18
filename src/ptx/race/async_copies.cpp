#include "ptx/race/async_copies.hpp"

namespace pitchwise::ptx {

void AsyncCopies::enter(Epoch block_started) {
  if (std::exchange(block_started_, block_started) == block_started) return;
  for (Thread& thread : threads_) thread.copies.clear();
  tied_.clear();
  words_.clear();
}

AsyncCopies::Thread& AsyncCopies::of_thread(std::uint32_t thread) {
  if (threads_.size() <= thread) threads_.resize(thread + 1);
  return threads_[thread];
}

void AsyncCopies::issue(const Copy& copy) {
  Thread& thread = of_thread(EpochLayout::thread_of(copy.epoch));
  const Copy& kept = thread.copies.emplace_back(copy, thread.groups).first;
  const std::size_t end = (copy.offset + copy.bytes) / word_bytes;
  if (words_.size() < end) words_.resize(end);
  for (std::size_t word = copy.offset / word_bytes; word < end; ++word) words_[word] = &kept;
}

void AsyncCopies::replace(const Copy& copy, const Copy* other) {
  const std::size_t end = (copy.offset + copy.bytes) / word_bytes;
  for (std::size_t word = copy.offset / word_bytes; word < end; ++word) {
    if (words_[word] == &copy) words_[word] = other;
  }
}

void AsyncCopies::await(std::uint32_t thread, std::uint64_t groups_left,
                        base::FunctionRef<const Copy&> completed) {
  end_tied();
  Thread& own = of_thread(thread);
  for (; !own.copies.empty() && own.groups - own.copies.front().second > groups_left;
       own.copies.pop_front()) {
    replace(own.copies.front().first, nullptr);
    completed(own.copies.front().first);
  }
}

void AsyncCopies::tie_to_barrier(std::uint32_t thread, base::FunctionRef<const Copy&> tied) {
  Thread& own = of_thread(thread);
  for (const auto& [copy, group] : own.copies) {
    replace(copy, &tied_.emplace_back(copy));
    tied(copy);
  }
  own.copies.clear();
}

void AsyncCopies::end_tied() {
  for (const Copy& copy : tied_) replace(copy, nullptr);
  tied_.clear();
}

const AsyncCopies::Copy* AsyncCopies::writing(std::uint64_t offset, std::size_t bytes) const {
  const std::size_t end = std::min(words_.size(), base::ceil_div(offset + bytes, word_bytes));
  for (std::size_t word = offset / word_bytes; word < end; ++word) {
    if (words_[word] != nullptr) return words_[word];
  }
  return nullptr;
}

}  // namespace pitchwise::ptx
