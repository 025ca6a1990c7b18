// What planning a batch costs as the batch grows, and how much memory a call takes.
#include <fmt/format.h>
#include <malloc.h>

#include <atomic>
#include <cstring>
#include <numeric>
#include <pitchwise/pitchwise.hpp>
#include <random>
#include <vector>

#include "harness/rounds.hpp"

namespace {

std::atomic<std::size_t> heap_now;
std::atomic<std::size_t> heap_peak;

}  // namespace

// The library allocates through these too.
[[gnu::visibility("default"), gnu::noinline]] void* operator new(std::size_t size,
                                                                 std::align_val_t alignment) {
  void* block = memalign(static_cast<std::size_t>(alignment), size);
  if (block == nullptr) throw std::bad_alloc();
  heap_peak = std::max<std::size_t>(heap_peak, heap_now += malloc_usable_size(block));
  return block;
}
[[gnu::visibility("default"), gnu::noinline]] void* operator new(std::size_t size) {
  return operator new(size, std::align_val_t{__STDCPP_DEFAULT_NEW_ALIGNMENT__});
}
[[gnu::visibility("default"), gnu::noinline]] void operator delete(void* block) noexcept {
  heap_now -= malloc_usable_size(block);
  std::free(block);
}
[[gnu::visibility("default")]] void operator delete(void* block, std::size_t /*size*/) noexcept {
  operator delete(block);
}
[[gnu::visibility("default")]] void operator delete(void* block,
                                                    std::align_val_t /*alignment*/) noexcept {
  operator delete(block);
}
[[gnu::visibility("default")]] void operator delete(void* block, std::size_t /*size*/,
                                                    std::align_val_t /*alignment*/) noexcept {
  operator delete(block);
}

namespace {

namespace hip = pitchwise::vendor::hip;
using Ops = std::vector<hip::hipMemcpy3DBatchOp>;

template <class Body>
std::size_t extra_heap(const Body& body) {
  const std::size_t before = heap_peak = heap_now.load();
  body();
  return heap_peak - before;
}

template <class Body>
double median_nanoseconds(const Body& body) {
  bench::Rounds rounds(1);
  rounds.run(7, [&](std::size_t) { return bench::seconds_for(body); });
  return rounds.median_seconds(0) * 1e9;
}

hip::hipMemcpy3DOperand at(std::byte* start, std::size_t pitch = 0, std::size_t height = 0) {
  return {hip::hipMemcpyOperandTypePointer, {.ptr = {start, pitch, height, {}}}};
}

// Each kind of batch moves at most 512 bytes an entry.
class Batches {
 public:
  explicit Batches(std::size_t count) : slots_(count), from_(count * 1024), to_(count * 1024) {
    std::iota(slots_.begin(), slots_.end(), 0);
    std::ranges::shuffle(slots_, random_);
    std::ranges::generate(from_, [&] { return static_cast<std::byte>(random_()); });
  }

  void report() {
    measure("continuing (127 of 128)", [&](std::size_t i) {
      return op(at(&from_[i * 256]), at(&to_[(i * 256) + (i / 128 * 64)]), {256, 1, 1});
    });
    measure("scattered, 64-256 B", [&](std::size_t i) {
      return op(at(&from_[i * 256]), at(&to_[slots_[i] * 256]), {64 + (random_() % 193), 1, 1});
    });
    measure("shuffled tiles of an image", [&](std::size_t i) {
      constexpr std::size_t pitch = std::size_t{1000} * 32;
      const std::size_t corner = (slots_[i] / 1000 * 16 * pitch) + (slots_[i] % 1000 * 32);
      return op(at(&from_[i * 512]), at(&to_[corner], pitch), {32, 16, 1});
    });
    measure("unlike boxes within a volume", [&](std::size_t i) {
      // Cells of 32 x 4 x 4 bytes; each is copied from the left half of one to the right of
      // another.
      constexpr std::size_t pitch = std::size_t{100} * 32;
      constexpr std::size_t height = 400;
      const auto cell = [&](std::size_t n) {
        return &to_[(n / 10'000 * 4 * pitch * height) + (n / 100 % 100 * 4 * pitch) +
                    (n % 100 * 32)];
      };
      return op(at(cell(i), pitch, height), at(cell(slots_[i]) + 16, pitch, height),
                {1 + (random_() % 16), 2 + (random_() % 3), 2 + (random_() % 3)});
    });
  }

 private:
  static hip::hipMemcpy3DBatchOp op(hip::hipMemcpy3DOperand from, hip::hipMemcpy3DOperand to,
                                    hip::hipExtent extent) {
    return {from, to, extent, hip::hipMemcpySrcAccessOrderStream, 0};
  }

  static bool arrived(const hip::hipMemcpy3DBatchOp& op) {
    const auto row = [&](const hip::hipMemcpy3DOperand& side, std::size_t y, std::size_t z) {
      const auto& [start, pitch, height, hint] = side.op.ptr;
      return static_cast<const std::byte*>(start) +
             (((z * height) + y) * (pitch != 0 ? pitch : op.extent.width));
    };
    for (std::size_t i = 0; i < op.extent.height * op.extent.depth; ++i) {
      const std::size_t y = i % op.extent.height;
      const std::size_t z = i / op.extent.height;
      if (std::memcmp(row(op.src, y, z), row(op.dst, y, z), op.extent.width) != 0) return false;
    }
    return true;
  }

  template <class Entry>
  void measure(const char* name, const Entry& entry) {
    std::ranges::reverse_copy(from_, to_.begin());
    Ops ops;
    pitchwise::Batch batch;
    batch.reserve(slots_.size());
    for (std::size_t i = 0; i < slots_.size(); ++i) batch.add(ops.emplace_back(entry(i)));
    const auto call = [&] { pitchwise::copy_batch(ops.data(), ops.size()); };
    const std::size_t heap =
        std::max(extra_heap(call), extra_heap([&] { const pitchwise::Plan made(batch); }));
    if (!std::ranges::all_of(ops, arrived)) throw std::runtime_error("a batch was copied wrongly");

    const pitchwise::Plan plan(batch);
    const auto count = static_cast<double>(ops.size());
    fmt::print("| {} | {} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |\n", name, ops.size(),
               median_nanoseconds([&] { const pitchwise::Plan again(batch); }) / count,
               median_nanoseconds([&] { copy(plan); }) / count, median_nanoseconds(call) / count,
               static_cast<double>(heap) / count);
  }

  std::mt19937_64 random_{1};
  std::vector<std::size_t> slots_;
  std::vector<std::byte> from_;
  std::vector<std::byte> to_;
};

void report_single_copies() {
  fmt::print("\n| One call | Heap bytes |\n|---|--:|\n");
  for (const std::size_t side : {16U, 1024U, 16'384U}) {
    std::vector<char> from(side * side);
    std::vector<char> to(side * side);
    const pitchwise::View source{from.data(), {side, side}};
    const pitchwise::View destination{to.data(), {side, side}};
    fmt::print("| copy, transpose and fill of {0} x {0} bytes | {1} |\n", side, extra_heap([&] {
                 pitchwise::copy({.from = source.flip(0), .to = destination});
                 pitchwise::copy({.from = source.permute({1, 0}), .to = destination});
                 pitchwise::fill(destination.slice({}, {1, side}), 'x');
               }));
  }
}

}  // namespace

int main() try {
  pitchwise::set_thread_count(1);
  static_cast<void>(pitchwise::info());  // the first call reads the cache sizes
  fmt::print(
      "| Batch | Entries | Making a `Plan`, ns | Running it, ns | One call, ns | Heap, B |\n"
      "|---|--:|--:|--:|--:|--:|\n");
  for (const std::size_t count : {100'000U, 1'000'000U}) Batches(count).report();
  report_single_copies();
} catch (const std::exception& error) {
  std::fprintf(stderr, "pitchwise-planning: %s\n", error.what());
  return 1;
}
