// What many streams, allocations and operations cost.
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "driver.hpp"
#include "harness/rounds.hpp"

namespace bench {
namespace {

constexpr unsigned equal = 1;

long thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// Of one core, over the next two seconds.
double percent_busy() {
  const std::clock_t start = std::clock();
  const double seconds = seconds_for([] { std::this_thread::sleep_for(std::chrono::seconds(2)); });
  return 100 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / seconds;
}

double resident_mebibytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return static_cast<double>(pages) * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

void measure_streams(std::size_t count, std::size_t blocked) {
  std::uint32_t* words = nullptr;
  check(cuMemAllocHost_v2(&words, 4 * count));
  std::fill_n(words, count, 0);
  std::vector<void*> streams(count);
  std::ranges::generate(streams, new_stream);
  for (std::size_t i = 0; i < count; ++i) {
    if (i < blocked) check(cuStreamWaitValue32_v2(streams[i], words + i, 1, equal));
    check(cuStreamWriteValue32_v2(streams[i], words + i, 2, 0));
  }
  // The streams that are not blocked must finish although the host makes no call.
  const auto watch = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      while (std::atomic_ref(words[i]) != 2) std::this_thread::yield();
    }
  };
  watch(blocked, count);
  const double busy = percent_busy();
  check(static_cast<int>(std::count(words, words + blocked, 2)));
  const double release = seconds_for([&] {
    for (std::size_t i = 0; i < blocked; ++i) std::atomic_ref(words[i]).store(1);
    watch(0, blocked);
  });
  fmt::print("| {} | {} | {} | {:.2f} | {:.1f} |\n", count, blocked, thread_count(), busy,
             release * 1e3);
  for (void* stream : streams) check(cuStreamDestroy_v2(stream));
}

}  // namespace

void measure_blocked_streams() {
  fmt::print(
      "| Streams | Blocked on values | Threads in the process | % of a core | Release by the host, "
      "ms |\n"
      "|--:|--:|--:|--:|--:|\n");
  measure_streams(1, 0);
  measure_streams(1, 1);
  measure_streams(10'000, 1000);
  measure_streams(10'000, 10'000);
}

void time_look_ups() {
  fmt::print("| Live allocations | Look-up of a random one, ns |\n|--:|--:|\n");
  std::vector<unsigned char*> live;
  std::mt19937 random(1);
  for (const std::size_t count : {100U, 1000U, 10'000U, 100'000U}) {
    while (live.size() < count) live.push_back(device_bytes(100));
    std::vector<unsigned char*> asked(200'000);
    std::ranges::generate(asked, [&] { return live[random() % count]; });
    const auto ask = [&] {
      for (unsigned char* memory : asked) {
        unsigned char* start = nullptr;
        check(cuMemGetAddressRange_v2(&start, nullptr, memory + 50));
        check(start == memory ? 0 : 1);
      }
    };
    fmt::print("| {} | {:.0f} |\n", count,
               time_calls({ask}, 5).median_seconds(0) * 1e9 / static_cast<double>(asked.size()));
  }
  for (unsigned char* memory : live) check(cuMemFree_v2(memory));
}

void measure_memory_over_time() {
  fmt::print("| Operations, with no wait by the host | Resident, MiB |\n|--:|--:|\n");
  const std::array streams{new_stream(), new_stream()};
  unsigned char* memory = device_bytes(128);
  void* event = nullptr;
  check(cuEventCreate(&event, 0));
  std::size_t done = 0;
  for (const std::size_t mark : {100'000U, 1'000'000U, 10'000'000U, 40'000'000U}) {
    // The streams take turns to set some bytes and pass them on.
    for (; done < mark; done += 4) {
      void* stream = streams[done / 4 % 2];
      check(cuStreamWaitEvent(stream, event, 0));
      check(cuMemsetD8Async(memory, static_cast<unsigned char>(done / 4), 64, stream));
      check(cuMemcpyAsync(memory + 64, memory, 64, stream));
      check(cuEventRecord(event, stream));
    }
    fmt::print("| {} | {:.1f} |\n", mark, resident_mebibytes());
  }
  check(cuCtxSynchronize());
  check(memory[127] - static_cast<unsigned char>((done / 4) - 1));
}

}  // namespace bench
