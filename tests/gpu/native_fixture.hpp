// The native API on "cuda:0".
#pragma once

#include <numeric>
#include <pitchwise/pitchwise.hpp>

#include "gpu/fixture.hpp"

namespace pitchwise::testing {

using Word = std::uint32_t;
using Words = std::vector<Word>;

inline Words counting(std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 1);
  return words;
}

/// Reverses the order of the rows, each of which is an entry.
inline Batch reversing(const View& from, const View& to) {
  Batch batch;
  const std::size_t rows = from.shape()[0];
  for (std::size_t row = 0; row < rows; ++row) {
    batch.add({from.slice({row, row + 1}), to.slice({rows - 1 - row, rows - row})});
  }
  return batch;
}

class Gpu : public OnGpu {
 protected:
  void SetUp() override {
    OnGpu::SetUp();
    if (IsSkipped()) return;
    device = Device::open("cuda:0");
    stream = device.stream();
  }

  template <class T = Word>
  Buffer upload(const std::vector<T>& words, Memory memory = Memory::device) const {
    Buffer buffer = device.allocate<T>({words.size()}, {.memory = memory});
    stream.copy({View{words.data(), {words.size()}}, buffer});
    stream.wait();
    return buffer;
  }

  Words download(const View& view) const {
    Words words(view.shape()[0]);
    stream.copy({view, View{words.data(), {words.size()}}});
    stream.wait();
    return words;
  }

  Device device = Device::open("cpu");
  Stream stream = device.stream();
};

}  // namespace pitchwise::testing
