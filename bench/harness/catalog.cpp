// The standard workloads. In names, w is the width of a row and p its pitch, in bytes.
#include <fmt/format.h>

#include <bit>
#include <utility>

#include "harness/shapes.hpp"

namespace bench {
namespace {

class Catalog {
 public:
  explicit Catalog(std::size_t shrink) : shrink_(shrink) {
    pitched();
    halos();
    frames_and_batches();
    transposes();
    fills();
    cached();
    read_back();
    odd_shapes();
  }

  std::vector<Workload> workloads;

 private:
  void add(const char* group, std::string name, std::vector<Box> boxes, Cache cache = Cache::cold,
           std::size_t fill_size = 0) {
    workloads.push_back({group, std::move(name), std::move(boxes), cache, fill_size});
  }

  void add_gather_and_scatter(const char* group, const std::string& name, const Box& box,
                              Cache cache = Cache::cold) {
    add(group, name + " gather", {box}, cache);
    add(group, name + " scatter", {box.reversed()}, cache);
  }

  [[nodiscard]] Grid grid(std::size_t depth) const { return {shrink_ > 1 ? 128U : 256U, depth}; }

  std::vector<Box> scattered(std::size_t count, std::size_t slot, std::size_t narrowest) {
    return bench::scattered(count, slot, narrowest, 512 * mib / shrink_, random_);
  }

  void pitched() {
    add("pitched", "contiguous", {{0, 0, 256 * mib / shrink_, {}}});
    for (const std::size_t width : {1U, 4U, 8U, 12U, 24U, 64U, 100U, 256U, 1000U, 4096U}) {
      const std::size_t pitch = std::bit_ceil(2 * width);
      const std::size_t payload = (width == 1 ? 16 : 64) * mib / shrink_;
      add_gather_and_scatter("pitched", fmt::format("w{} p{}", width, pitch),
                             gather(width, pitch, payload / width));
    }
    for (const std::size_t width : {1U, 4U, 8U, 12U, 24U, 64U, 100U}) {
      add_gather_and_scatter("pitched", fmt::format("w{} p512", width),
                             gather(width, 512, 512 * kib / shrink_));
    }
  }

  void halos() {
    for (const std::size_t depth : {1U, 3U}) {
      for (const Direction direction : {Direction::pack, Direction::unpack}) {
        const auto name = [&](const char* part) {
          return fmt::format("halo {} d{} {}", part, depth, name_of(direction));
        };
        add("halo", name("x"), {halo_box(grid(depth), direction, {0, 0, -1})});
        add("halo", name("y"), {halo_box(grid(depth), direction, {0, -1, 0})});
        add("halo", name("z"), {halo_box(grid(depth), direction, {-1, 0, 0})});
        add("halo", name("26"), whole_halo(grid(depth), direction));
      }
    }
  }

  static Box nv12_frame() { return gather(3840, 4096, 2160 * 3 / 2); }
  static Box rgb_frame() { return gather(std::size_t{3840} * 3, 11776, 2160); }

  void frames_and_batches() {
    add("frame", "4K NV12 p4096", {nv12_frame()});
    add("frame", "4K RGB p11776", {rgb_frame()});

    constexpr std::size_t side = 224;
    constexpr std::size_t pitch = std::size_t{1920} * 3;
    std::vector<Box> crops;
    for (std::size_t i = 0; i < 256 / shrink_; ++i) {
      const std::size_t row = (i / 4 * 1080) + (random_() % (1080 - side));
      const std::size_t corner = (row * pitch) + (random_() % (1920 - side) * 3);
      crops.push_back({corner, i * side * side * 3, side * 3, {dim(side, pitch, side * 3)}});
    }
    add("batch", fmt::format("{} crops 224x224x3", crops.size()), crops);
    const std::size_t blocks = 4096 / shrink_;
    for (const std::size_t size : {2 * kib, 32 * kib}) {
      add("batch", fmt::format("KV {} x {} KiB", blocks, size / kib),
          scattered(blocks, size, size));
    }
    add("batch", fmt::format("{} x 64-256 B", 100'000 / shrink_),
        scattered(100'000 / shrink_, 256, 64));
  }

  void transposes() {
    for (const auto& [element, rows] : {std::pair{1U, 8192U}, {4U, 4096U}, {8U, 4096U}}) {
      add("transpose", fmt::format("transpose {} B", element),
          {transposed(element, rows, 64 * mib / shrink_ / element / rows)});
    }
  }

  void fills() {
    const auto add_fill = [&](const std::string& name, std::size_t size, const Box& box,
                              Cache cache = Cache::cold) {
      add("fill", fmt::format("fill {} B, {}", size, name), {box}, cache, size);
    };
    const std::size_t payload = 64 * mib / shrink_;
    add_fill("contiguous", 1, {0, 0, 4 * payload, {}});
    add_fill("contiguous", 4, {0, 0, 4 * payload, {}});
    add_fill("w1000 p2048", 4, gather(1000, 2048, payload / 1000).reversed());
    add_fill("w8 p16", 8, gather(8, 16, payload / 8).reversed());
    add_fill("cached 64 KiB", 4, {0, 0, 64 * kib, {}}, Cache::reused);
    add_fill("cached w256 p512", 1, gather(256, 512, 256).reversed(), Cache::reused);
  }

  void cached() {
    for (const std::size_t width : {1U, 4U, 12U, 64U, 256U, 1000U}) {
      const std::size_t pitch = std::bit_ceil(2 * width);
      add_gather_and_scatter("cached", fmt::format("cached w{} p{}", width, pitch),
                             gather(width, pitch, 64 * kib / width), Cache::reused);
    }
    for (const Direction direction : {Direction::pack, Direction::unpack}) {
      add("cached", fmt::format("cached halo 26 d1 {}", name_of(direction)),
          whole_halo(grid(1), direction), Cache::reused);
    }
    add("cached", "cached 16 x 16 B", {gather(16, 64, 16)}, Cache::reused);
  }

  void read_back() {
    for (const std::size_t size : {1U, 2U, 4U, 6U, 8U, 16U}) {
      add("read", fmt::format("{} MiB p4096, then read", size),
          {gather(3840, 4096, size * mib / 3840)}, Cache::read_back);
    }
    add("read", "4K NV12, then read", {nv12_frame()}, Cache::read_back);
    add("read", "4K RGB, then read", {rgb_frame()}, Cache::read_back);
  }

  // Widths, pitches and offsets that are aligned to no vector or cache line.
  void odd_shapes() {
    const std::size_t payload = 32 * mib / shrink_;
    struct Odd {
      std::size_t width, pitch, offset;
    };
    for (const auto [width, pitch, offset] :
         {Odd{2, 6, 0}, Odd{3, 4, 1}, Odd{7, 19, 3}, Odd{48, 80, 16}, Odd{64, 128, 16},
          Odd{200, 333, 5}, Odd{1024, 2048, 0}, Odd{1042, 2085, 1}, Odd{50'001, 65'539, 7}}) {
      Box box = gather(width, pitch, payload / width);
      box.from = box.to = offset;
      add_gather_and_scatter("odd", fmt::format("w{} p{} +{}", width, pitch, offset), box);
    }
    constexpr std::size_t cell = 24;
    const std::size_t slices = 129 / shrink_;
    Box swapped = transposed(cell, 128, 63);
    swapped.dims.insert(swapped.dims.begin(), dim(slices, cell * 63 * 128, cell * 63 * 128));
    add("odd", fmt::format("63x128x{} of 24 B, x-y swap", slices), {swapped});
    add("odd", "transpose 4 B, 3001 rows", {transposed(4, 3001, 2999 / shrink_)});
    const Box planar = transposed(1, std::size_t{3840} * 2160 / shrink_, 3);
    add("odd", "RGB to planes", {planar});
    add("odd", "planes to RGB", {transposed(1, 3, planar.dims.back().extent)});

    std::vector<Box> pieces = scattered(100'000 / shrink_, 256, 64);
    for (std::size_t at = 0; Box & piece : pieces) piece.to = std::exchange(at, at + piece.width);
    std::ranges::shuffle(pieces, random_);
    add("odd", fmt::format("{} pieces, end to end", pieces.size()), pieces);

    constexpr std::size_t pitch = 8192;
    std::vector<Box> tiles;
    tiles.reserve(65'536);
    for (std::size_t i = 0; i < 65'536 / shrink_; ++i) {
      tiles.push_back({0, (i / 256 * 16 * pitch) + (i % 256 * 32), 32, {dim(16, 32, pitch)}});
    }
    std::ranges::shuffle(tiles, random_);
    for (std::size_t i = 0; i < tiles.size(); ++i) tiles[i].from = i * 512;
    add("odd", fmt::format("{} tiles of 16 x 32 B", tiles.size()), tiles);
  }

  std::size_t shrink_;
  std::mt19937_64 random_{1};
};

}  // namespace

std::vector<Workload> standard_workloads(std::size_t shrink) { return Catalog(shrink).workloads; }

}  // namespace bench
