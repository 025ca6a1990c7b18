#pragma once

#include <vector>

namespace pitchwise::check {

/// A queue in one array. Unlike std::deque it takes no memory until it is used, which counts where
/// each stream or word has several. Adding an item or removing one moves the others.
template <class T>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::size_t size() const { return items_.size() - first_; }
  [[nodiscard]] auto begin() { return items_.begin() + static_cast<std::ptrdiff_t>(first_); }
  [[nodiscard]] auto begin() const { return items_.begin() + static_cast<std::ptrdiff_t>(first_); }
  [[nodiscard]] auto end() { return items_.end(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  [[nodiscard]] T& front() { return items_[first_]; }
  [[nodiscard]] const T& front() const { return items_[first_]; }
  [[nodiscard]] T& back() { return items_.back(); }
  [[nodiscard]] const T& back() const { return items_.back(); }
  [[nodiscard]] const T& operator[](std::size_t index) const { return items_[first_ + index]; }

  void push_back(T item) { items_.push_back(std::move(item)); }
  void pop_front() {
    items_[first_++] = T{};
    if (first_ < size()) return;
    items_.erase(items_.begin(), begin());
    first_ = 0;
    constexpr std::size_t always_kept = 256;
    if (items_.capacity() > always_kept + (8 * items_.size())) items_.shrink_to_fit();
  }

 private:
  std::vector<T> items_;
  std::size_t first_ = 0;
};

}  // namespace pitchwise::check
