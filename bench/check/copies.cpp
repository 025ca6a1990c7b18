#include <array>
#include <cstring>

#include "check/programs.hpp"
#include "device/driver.hpp"
#include "harness/rounds.hpp"

extern "C" int cuMemcpyBatchAsync_v2(unsigned char** dsts, unsigned char** srcs, std::size_t* sizes,
                                     std::size_t count, const unsigned* attributes,
                                     const std::size_t* starts, std::size_t attribute_count,
                                     void* stream);

namespace bench {
namespace {

namespace cuda = pitchwise::vendor::cuda;
using Pointer = unsigned char*;

// Bytes go up on one stream and, after an event, down again on another.
struct RoundTrip {
  explicit RoundTrip(std::size_t bytes, std::size_t device_size)
      : size(bytes), in(pinned(bytes)), out(pinned(bytes)), device(device_bytes(device_size)) {
    for (std::size_t index = 0; index < size; ++index)
      in[index] = static_cast<unsigned char>(index % 251);
    std::memset(out, 0, size);
    check(cuMemsetD8Async(device, 0, device_size, up));
    check(cuCtxSynchronize());
    check(cuEventCreate(&uploaded, 0));
  }

  static Pointer pinned(std::size_t bytes) {
    std::uint32_t* memory = nullptr;
    check(cuMemAllocHost_v2(&memory, bytes));
    return reinterpret_cast<Pointer>(memory);
  }

  double time(int rounds, const std::function<void()>& upload,
              const std::function<void()>& download) const {
    const double seconds = seconds_for([&] {
      for (int round = 0; round < rounds; ++round) {
        upload();
        check(cuEventRecord(uploaded, up));
        check(cuStreamWaitEvent(down, uploaded, 0));
        download();
        check(cuStreamSynchronize(down));
      }
    });
    check(std::memcmp(in, out, size));
    return seconds;
  }

  std::size_t size;
  Pointer in;
  Pointer out;
  Pointer device;
  void* up = new_stream();
  void* down = new_stream();
  void* uploaded = nullptr;
};

void copy_2d(void* to, std::size_t to_pitch, const unsigned char* from, std::size_t from_pitch,
             std::size_t width, std::size_t rows, void* stream) {
  cuda::CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = copy.dstMemoryType = cuda::CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = reinterpret_cast<std::uintptr_t>(from);
  copy.dstDevice = reinterpret_cast<std::uintptr_t>(to);
  copy.srcPitch = from_pitch;
  copy.dstPitch = to_pitch;
  copy.WidthInBytes = width;
  copy.Height = rows;
  check(cuMemcpy2DAsync_v2(&copy, stream));
}

// Boxes that lie side by side on the device, and one after another on the host.
double boxes(std::size_t count, std::size_t width, std::size_t rows, int rounds) {
  const std::size_t pitch = (count * width) + 256;
  const RoundTrip trip(count * width * rows, pitch * rows);
  const auto each = [&](bool upward) {
    return [&, upward] {
      for (std::size_t box = 0; box < count; ++box) {
        Pointer device = trip.device + (box * width);
        const std::size_t offset = box * width * rows;
        upward ? copy_2d(device, pitch, trip.in + offset, width, width, rows, trip.up)
               : copy_2d(trip.out + offset, width, device, pitch, width, rows, trip.down);
      }
    };
  };
  return trip.time(rounds, each(true), each(false));
}

// Blocks that are scattered over half of a pool.
double batches(std::size_t count, std::size_t block, int rounds) {
  const RoundTrip trip(count * block, 2 * count * block);
  std::vector<Pointer> slots(2 * count);
  for (std::size_t slot = 0; slot < slots.size(); ++slot)
    slots[slot] = trip.device + (slot * block);
  std::ranges::shuffle(slots, std::mt19937(1));
  std::vector<Pointer> in(count);
  std::vector<Pointer> out(count);
  for (std::size_t index = 0; index < count; ++index) {
    in[index] = trip.in + (index * block);
    out[index] = trip.out + (index * block);
  }
  std::vector<std::size_t> sizes(count, block);
  const auto batch = [&](std::vector<Pointer>& to, std::vector<Pointer>& from, void* stream) {
    constexpr std::array<unsigned, 6> in_stream_order{1};
    constexpr std::size_t first = 0;
    check(cuMemcpyBatchAsync_v2(to.data(), from.data(), sizes.data(), count, in_stream_order.data(),
                                &first, 1, stream));
  };
  return trip.time(
      rounds, [&] { batch(slots, in, trip.up); }, [&] { batch(out, slots, trip.down); });
}

}  // namespace

std::vector<Program> copy_programs() {
  return {{"1080p frames", [] { return boxes(1, 7680, 1080, 200); }},
          {"16 tiles of 256 KiB", [] { return boxes(16, 1024, 256, 300); }},
          {"8 columns of 65,536 rows", [] { return boxes(8, 8, 65'536, 100); }},
          {"64 tiles of 16 KiB", [] { return boxes(64, 256, 64, 1000); }},
          {"batches of 1,000 x 16 KiB", [] { return batches(1000, 16'384, 100); }},
          {"batch of 100,000 x 256 B", [] { return batches(100'000, 256, 1); }},
          {"batch of 1,000,000 x 256 B", [] { return batches(1'000'000, 256, 1); }},
          {"100,000 copies of 256 B", [] { return boxes(50, 256, 1, 1000); }},
          {"1,000,000 copies of 256 B", [] { return boxes(50, 256, 1, 10'000); }}};
}

}  // namespace bench
