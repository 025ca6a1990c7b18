// Large copies through the drop-in, beside the engine called directly on the same memory.
#include <fmt/format.h>

#include <cstring>
#include <pitchwise/pitchwise.hpp>

#include "driver.hpp"
#include "harness/rounds.hpp"

namespace bench {
namespace {

using namespace pitchwise::vendor::cuda;

void time_copy(std::size_t mebibytes, std::size_t width, std::size_t pitch, void* stream) {
  const std::size_t bytes = mebibytes << 20;
  const std::size_t rows = bytes / width;
  unsigned char* src = device_bytes(rows * pitch);
  unsigned char* dst = device_bytes(bytes);
  std::generate_n(src, rows * pitch, [random = std::minstd_rand()]() mutable {
    return static_cast<unsigned char>(random() >> 8);
  });
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = reinterpret_cast<CUdeviceptr>(src);
  copy.dstDevice = reinterpret_cast<CUdeviceptr>(dst);
  copy.srcPitch = pitch;
  copy.dstPitch = copy.WidthInBytes = width;
  copy.Height = rows;

  const std::size_t repeats = std::max<std::size_t>(2, 256 / mebibytes);
  const auto repeated = [&](const std::function<void()>& once) {
    return [=] {
      for (std::size_t i = 0; i < repeats; ++i) once();
    };
  };
  const auto queue = [&] { check(cuMemcpy2DAsync_v2(&copy, stream)); };
  const std::vector<std::function<void()>> calls{repeated([&] { pitchwise::copy(copy); }),
                                                 repeated([&] {
                                                   queue();
                                                   check(cuStreamSynchronize(stream));
                                                 }),
                                                 [&] {
                                                   repeated(queue)();
                                                   check(cuStreamSynchronize(stream));
                                                 }};
  for (const auto& call : calls) {
    std::memset(dst, 0, bytes);
    call();
    for (std::size_t row = 0; row < rows; ++row) {
      check(std::memcmp(dst + (row * width), src + (row * pitch), width));
    }
  }
  const Rounds rounds = time_calls(calls, 31);
  fmt::print("| {} MiB, {} | {:.1f} | {:.2f} | {:.2f} |\n", mebibytes,
             width == pitch ? "contiguous" : fmt::format("w{} p{}", width, pitch),
             static_cast<double>(bytes * repeats) / rounds.median_seconds(0) / 1e9,
             rounds.ratio(1, 0), rounds.ratio(2, 0));
  check(cuMemFree_v2(src));
  check(cuMemFree_v2(dst));
}

}  // namespace

void time_large_copies() {
  fmt::print(
      "| Copy | Direct, GB/s | Drop-in, waiting for each | Drop-in, queued |\n|---|--:|--:|--:|\n");
  void* stream = new_stream();
  for (const std::size_t mebibytes : {1U, 4U, 16U, 128U}) {
    time_copy(mebibytes, 1024, 1024, stream);
    time_copy(mebibytes, 1024, 1536, stream);
  }
}

}  // namespace bench
