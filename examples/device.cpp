// Buffers, streams, events and a graph on the software device.
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <pitchwise/pitchwise.hpp>
#include <vector>

int main() try {
  using namespace pitchwise;
  using Rgba = std::uint32_t;
  std::vector<Rgba> pixels(std::size_t{1080} * 1920);
  std::iota(pixels.begin(), pixels.end(), 0);
  const View photo{pixels.data(), {1080, 1920}};

  const Device device = Device::open("cpu");
  const Buffer frame = device.allocate<Rgba>({1080, 1920}, {.pitched = true, .label = "frame"});
  const Buffer tile = device.allocate<Rgba>({256, 256}, {.memory = Memory::pinned});
  const Stream upload = device.stream();
  const Stream work = device.stream();

  upload.copy({.from = photo, .to = frame});
  work.after(upload.mark());

  // Checked once, and launched as often as needed.
  const Graph cut = work.capture(
      [&] { work.copy({.from = frame.slice({0, 256}, {512, 768}).permute({1, 0}), .to = tile}); });
  work.launch(cut);
  work.wait();

  const Rgba corner = tile.as<Rgba>()[1];
  std::printf("row 0, column 1 of the turned tile is pixel %u\n", corner);
  return corner == pixels[1920 + 512] ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
