// The C++ call that main.py compares the Python one with, on the same memory.
#include <pitchwise/pitchwise.hpp>

#include "harness/rounds.hpp"

/// The seconds that so many copies of rows of bytes take.
extern "C" [[gnu::visibility("default")]] double time_copies(std::byte* to, std::ptrdiff_t to_pitch,
                                                             const std::byte* from,
                                                             std::ptrdiff_t from_pitch,
                                                             std::size_t rows, std::size_t width,
                                                             std::size_t count) {
  return bench::seconds_for([&] {
    for (std::size_t turn = 0; turn < count; ++turn) {
      pitchwise::copy({.from = pitchwise::View{from, {rows, width}, {from_pitch, 1}},
                       .to = pitchwise::View{to, {rows, width}, {to_pitch, 1}}});
    }
  });
}
