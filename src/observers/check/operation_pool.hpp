// Operations that are used again. Allocating one and its lists takes as long as a small copy.
#pragma once

#include "observers/check/operation.hpp"

namespace pitchwise::check {

class OperationPool {
 public:
  std::shared_ptr<Operation> take() {
    if (spare_.empty()) return std::make_shared<Operation>();
    std::shared_ptr<Operation> operation = std::move(spare_.back());
    spare_.pop_back();
    return operation;
  }

  /// Keeps it unless it has another owner, or is large.
  void give_back(std::shared_ptr<Operation> operation) {
    constexpr std::size_t most_spare = 1024;
    constexpr std::size_t most_accesses = 4;
    if (operation.use_count() > 1 || spare_.size() >= most_spare ||
        operation->accesses.capacity() > most_accesses) {
      return;
    }
    *operation = {.accesses = emptied(operation->accesses),
                  .shadows = emptied(operation->shadows),
                  .downloads = emptied(operation->downloads),
                  .flags = emptied(operation->flags),
                  .checksummed = emptied(operation->checksummed)};
    spare_.push_back(std::move(operation));
  }

 private:
  template <class T>
  static std::vector<T> emptied(std::vector<T>& list) {
    list.clear();
    return std::move(list);
  }

  std::vector<std::shared_ptr<Operation>> spare_;
};

}  // namespace pitchwise::check
