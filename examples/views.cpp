// Views, fills, batches and plans.
#include <cstdint>
#include <iostream>
#include <numeric>
#include <pitchwise/pitchwise.hpp>
#include <vector>

using namespace pitchwise;

int main() {
  constexpr std::size_t height = 1080;
  constexpr std::size_t width = 1920;
  std::vector<std::uint32_t> pixels(height * width);
  std::iota(pixels.begin(), pixels.end(), 0);
  const View photo{pixels.data(), {height, width}};

  // A quarter turn clockwise is a flip and a transposition. Views move nothing; copy() does.
  std::vector<std::uint32_t> turned(pixels.size());
  const Copy turn{.from = photo.flip(0).permute({1, 0}), .to = {turned.data(), {width, height}}};
  copy(turn);
  std::cout << explain(turn);

  // Seven tiles in one submission, planned once.
  constexpr std::size_t side = 256;
  std::vector<std::uint32_t> tiles(7 * side * side);
  Batch cuts;
  for (std::size_t i = 0; i < 7; ++i) {
    cuts.add({.from = photo.slice({0, side}, {side * i, side * (i + 1)}),
              .to = {&tiles[i * side * side], {side, side}}});
  }
  const Plan plan(cuts, {.from = pixels.data(), .to = tiles.data()});
  copy(plan);
  const bool first_frame_cut = tiles[side * side] == side;

  // The same plan on the next frame.
  std::vector<std::uint32_t> next(pixels.size());
  fill(View{next.data(), {height, width}}, std::uint32_t{0xff00ff00});
  copy(plan, {.from = next.data(), .to = tiles.data()});

  return turned[0] == (height - 1) * width && first_frame_cut && tiles.back() == 0xff00ff00 ? 0 : 1;
}
