// In names, w is the width of a row and p its pitch, in bytes.
#include "gpu/catalog.hpp"

#include <fmt/format.h>

#include "harness/shapes.hpp"

namespace bench::gpu {
namespace {

using pitchwise::Memory;

class Catalog {
 public:
  explicit Catalog(std::size_t scale) : scale_(scale), shrink_(scale * scale * scale) {
    rows();
    boxes();
    host_transfers();
    buffer_sizes();
    single_calls();
  }

  std::vector<Workload> workloads;

 private:
  void add(const char* group, std::string name, std::vector<Box> boxes, Route route = {}) {
    workloads.push_back(
        {.group = group, .name = std::move(name), .boxes = std::move(boxes), .route = route});
  }

  // Several times the L2 cache of any card.
  [[nodiscard]] std::size_t payload() const { return 256 * mib / shrink_; }
  // At least 20 entries, since the GPU back end gives smaller batches to another engine.
  [[nodiscard]] std::size_t scaled_count(std::size_t count) const {
    return std::max<std::size_t>(count / shrink_, 20);
  }

  void add_rows(const char* group, std::size_t width, std::size_t pitch, std::size_t offset) {
    Box box = gather(width, pitch, payload() / width);
    box.from = offset;
    add(group, fmt::format("w{} p{} +{} gather", width, pitch, offset), {box});
    add(group, fmt::format("w{} p{} +{} scatter", width, pitch, offset), {box.reversed()});
  }

  void rows() {
    for (const std::size_t width : {64U, 256U, 4096U}) add_rows("aligned", width, 2 * width, 0);
    add_rows("odd", 256, 333, 5);
    add_rows("odd", 1042, 2085, 1);
    add_rows("odd", 50'001, 65'539, 7);
  }

  void boxes() {
    for (const std::size_t cells : {64 / scale_, 256 / scale_}) {
      for (const Direction direction : {Direction::pack, Direction::unpack}) {
        add("boxes", fmt::format("halo 26 of {}^3 {}", cells, name_of(direction)),
            whole_halo({cells, 1}, direction));
      }
    }
    std::vector<Box> unlike;
    for (std::size_t from = 0, to = 0; unlike.size() < scaled_count(1000);) {
      const std::size_t width = 8 + (random_() % 249);
      const std::size_t pitch = width + 1 + (random_() % 64);
      const std::size_t height = 2 + (random_() % 15);
      const std::size_t depth = 1 + (random_() % 4);
      const Dim slices = dim(depth, pitch * (height + 1), width * height);
      unlike.push_back({from, to, width, {slices, dim(height, pitch, width)}});
      from += depth * pitch * (height + 1);
      to += depth * width * height;
    }
    add("boxes", fmt::format("{} unlike boxes", unlike.size()), unlike);
  }

  std::vector<Box> blocks(std::size_t count, std::size_t slot, std::size_t narrowest) {
    return scattered(count, slot, narrowest, 2 * count * slot, random_);
  }

  void host_transfers() {
    for (const auto& [direction, route] : {std::pair{"up", Route{Memory::pinned, Memory::device}},
                                           {"down", Route{Memory::device, Memory::pinned}}}) {
      const auto add_blocks = [&](const char* group, std::size_t count, std::size_t size) {
        add(group, fmt::format("{} x {} KiB {}", count, size / kib, direction),
            blocks(count, size, size), route);
      };
      add_blocks("blocks", scaled_count(10'000), 4 * kib);
      // These lie on either side of the thresholds for the choice of engine.
      add_blocks("link", 8, 4 * kib);
      add_blocks("link", 16, 4 * kib);
      add_blocks("link", scaled_count(1000), 24 * kib);
      add_blocks("link", scaled_count(1000), 32 * kib);
      for (const std::size_t width : {512U, 1042U}) {
        add("link", fmt::format("w{} p2048 {}", width, direction),
            {gather(width, 2048, payload() / 16 / width)}, route);
      }
    }
  }

  void buffer_sizes() {
    add("spans", fmt::format("{} x 64-256 B", scaled_count(100'000)),
        blocks(scaled_count(100'000), 256, 64));
    for (const std::size_t size : {2 * kib, 32 * kib}) {
      add("spans", fmt::format("KV {} x {} KiB", scaled_count(4096), size / kib),
          blocks(scaled_count(4096), size, size));
    }
  }

  void single_calls() {
    add("single", "16 x 16 B", {gather(16, 64, 16)});
    add("single", "contiguous 4 KiB", {{0, 0, 4 * kib, {}}});
    add("single", fmt::format("contiguous {} KiB", payload() / kib), {{0, 0, payload(), {}}});
    add("single", "transpose 4 B", {transposed(4, 1024, payload() / 4 / 1024)});
  }

  std::size_t scale_;
  std::size_t shrink_;
  std::mt19937_64 random_{1};
};

}  // namespace

std::vector<Workload> standard_workloads(std::size_t scale) { return Catalog(scale).workloads; }

}  // namespace bench::gpu
