#pragma once

#include <cstddef>
#include <initializer_list>
#include <random>
#include <utility>
#include <vector>

namespace pitchwise::testing {

/// The same numbers with every standard library, which the distributions do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : bits_(seed) {}

  std::size_t between(std::size_t least, std::size_t most) {
    return least + (bits_() % (most - least + 1));
  }
  bool one_in(std::size_t chances) { return between(1, chances) == 1; }
  std::size_t pick(std::initializer_list<std::size_t> values) {
    return values.begin()[between(0, values.size() - 1)];
  }
  template <class T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t i = values.size(); i > 1; --i) {
      std::swap(values[i - 1], values[between(0, i - 1)]);
    }
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace pitchwise::testing
