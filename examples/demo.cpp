// Two real jobs, checked against a plain loop and timed beside it.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <functional>
#include <numeric>
#include <pitchwise/pitchwise.hpp>
#include <vector>

namespace {

using Job = std::function<void()>;

double seconds_of(const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Both jobs write `result`. Prints their speeds, or returns false if they disagree.
template <class T>
bool compare(const char* name, std::vector<T>& result, const Job& plain, const Job& ours) {
  plain();
  const std::vector<T> expected = result;
  const std::array<std::size_t, 3> threads{1, 1, pitchwise::thread_count()};
  constexpr std::size_t rounds = 15;
  std::array<std::array<double, rounds>, 3> times{};
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      const Job& job = i == 0 ? plain : ours;
      pitchwise::set_thread_count(threads[i]);
      std::ranges::fill(result, T{});
      job();
      times[i][round] = seconds_of(job);
      if (result != expected) {
        std::printf("%s: the results differ\n", name);
        return false;
      }
    }
  }

  const auto bytes = static_cast<double>(result.size() * sizeof(T));
  std::printf("\n%s, %.1f MB, verified\n", name, bytes / 1e6);
  for (auto& each : times) std::ranges::sort(each);
  const double plain_time = times[0][rounds / 2];
  std::printf("  plain loop             %6.2f GB/s\n", bytes / plain_time / 1e9);
  for (std::size_t i = 1; i < (threads[2] > 1 ? 3 : 2); ++i) {
    const double time = times[i][rounds / 2];
    std::printf("  Pitchwise, %2zu %-8s %6.2f GB/s  %.2fx\n", threads[i],
                threads[i] == 1 ? "thread" : "threads", bytes / time / 1e9, plain_time / time);
  }
  return true;
}

// The 6 faces, 12 edges and 8 corners that a block of a simulation sends to its neighbours.
bool pack_halo() {
  constexpr std::size_t cells = 256;
  constexpr std::size_t side = cells + 2;  // with ghost cells
  std::vector<double> grid(side * side * side);
  std::iota(grid.begin(), grid.end(), 0.0);
  std::vector<double> message(grid.size() - (cells * cells * cells));

  using pitchwise::Range;
  const std::array parts{Range{1, 2}, Range{1, cells + 1}, Range{cells, cells + 1}};
  std::vector<std::array<Range, 3>> boxes;
  for (std::size_t i = 0; i < 27; ++i) {
    if (i != 13) boxes.push_back({parts[i / 9], parts[i / 3 % 3], parts[i % 3]});
  }

  const pitchwise::View whole{grid.data(), {side, side, side}};
  pitchwise::Batch batch;
  double* next = message.data();
  for (const auto& [z, y, x] : boxes) {
    const pitchwise::View box = whole.slice(z, y, x);
    batch.add({.from = box, .to = {next, box.shape()}});
    next += box.shape()[0] * box.shape()[1] * box.shape()[2];
  }
  const pitchwise::Plan plan(batch);

  const auto plain = [&] {
    double* to = message.data();
    for (const auto& [z, y, x] : boxes) {
      for (std::size_t k = z.begin; k < z.end; ++k) {
        for (std::size_t j = y.begin; j < y.end; ++j) {
          to = std::copy_n(&grid[(((k * side) + j) * side) + x.begin], x.end - x.begin, to);
        }
      }
    }
  };
  return compare("Halo of 256^3 doubles, 26 regions", message, plain, [&] { copy(plan); });
}

// A decoder's padded frame, packed for the next stage.
bool repitch_frame() {
  constexpr std::size_t width = std::size_t{3840} * 3;
  constexpr std::size_t height = 2160;
  constexpr std::size_t pitch = 11776;
  std::vector<unsigned char> decoded(pitch * height);
  for (std::size_t i = 0; i < decoded.size(); ++i) decoded[i] = static_cast<unsigned char>(i % 251);
  std::vector<unsigned char> packed(width * height);

  using namespace pitchwise::vendor::cuda;
  CUDA_MEMCPY2D frame{};
  frame.srcMemoryType = frame.dstMemoryType = CU_MEMORYTYPE_HOST;
  frame.srcHost = decoded.data();
  frame.srcPitch = pitch;
  frame.dstHost = packed.data();
  frame.dstPitch = frame.WidthInBytes = width;
  frame.Height = height;

  const auto plain = [&] {
    for (std::size_t row = 0; row < frame.Height; ++row) {
      std::memcpy(&packed[row * frame.dstPitch], &decoded[row * frame.srcPitch],
                  frame.WidthInBytes);
    }
  };
  return compare("4K RGB frame by CUDA_MEMCPY2D", packed, plain, [&] { pitchwise::copy(frame); });
}

}  // namespace

int main() {
  const pitchwise::Info info = pitchwise::info();
  std::printf("Pitchwise %s on %s\n", info.version.c_str(), info.simd_target.c_str());
  return pack_halo() && repitch_frame() ? 0 : 1;
}
