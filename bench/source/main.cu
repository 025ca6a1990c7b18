// Prints the tables of docs/performance.md. Usage: main PITCHWISE SAXPY_SOURCE SORT_PROGRAM CACHE
#include <cuda.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "harness/rounds.hpp"

namespace {

void require(bool is_true, const char* what) {
  if (is_true) return;
  std::fprintf(stderr, "%s failed\n", what);
  std::exit(1);
}

// Each program checks its own results.
double seconds_of_process(std::vector<const char*> command) {
  command.push_back(nullptr);
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  for (const int stream : {1, 2})
    posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_WRONLY, 0);
  int status = 1;
  const double seconds = bench::seconds_for([&] {
    pid_t child = 0;
    if (posix_spawn(&child, command[0], &quiet, nullptr, const_cast<char**>(command.data()),
                    environ) == 0) {
      waitpid(child, &status, 0);
    }
  });
  posix_spawn_file_actions_destroy(&quiet);
  require(status == 0, command[0]);
  return seconds;
}

void time_starts(const char* name, const std::vector<const char*>& command, const char* cache) {
  setenv("PITCHWISE_CACHE", cache, 1);
  seconds_of_process(command);
  bench::Rounds rounds(2);
  rounds.run(5, [&](std::size_t index) {
    if (index == 0) std::filesystem::remove_all(cache);
    return seconds_of_process(command);
  });
  std::printf("| %s | %.2f | %.2f | %.2f |\n", name, rounds.median_seconds(0),
              rounds.median_seconds(1), rounds.ratio(0, 1));
}

template <class Runtime, class Driver>
void time_call(const char* name, Runtime runtime, Driver driver) {
  constexpr int count = 20000;
  const auto repeated = [name](auto call) {
    return [=] {
      int failures = 0;
      for (int i = 0; i < count; ++i) failures |= call();
      require(failures == 0 && cudaDeviceSynchronize() == cudaSuccess, name);
    };
  };
  const bench::Rounds rounds = bench::time_calls({repeated(runtime), repeated(driver)}, 21);
  std::printf("| %s | %.0f | %.0f | %.2f |\n", name, rounds.median_seconds(0) / count * 1e9,
              rounds.median_seconds(1) / count * 1e9, rounds.ratio(1, 0));
}

__global__ void add_one(int* value) { ++*value; }

void time_calls() {
  int* values = nullptr;
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  CUfunction function = nullptr;
  require(!cudaMalloc(&values, 512) && !cudaStreamCreate(&stream) && !cudaEventCreate(&event) &&
              !cudaGetFuncBySymbol(&function, (const void*)add_one),
          "setting up");
  const auto address = (CUdeviceptr)values;
  void* arguments[] = {&values};
  int host[64];
  time_call(
      "memset of 256 B, queued", [&] { return cudaMemsetAsync(values, 0, 256, stream); },
      [&] { return cuMemsetD8Async(address, 0, 256, stream); });
  time_call(
      "copy of 256 B, queued",
      [&] { return cudaMemcpyAsync(values + 64, values, 256, cudaMemcpyDeviceToDevice, stream); },
      [&] { return cuMemcpyDtoDAsync(address + 256, address, 256, stream); });
  time_call(
      "launch, queued", [&] { return add_one<<<1, 1, 0, stream>>>(values), 0; },
      [&] { return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr); });
  time_call(
      "copy of 256 B to the host",
      [&] { return cudaMemcpy(host, values, 256, cudaMemcpyDeviceToHost); },
      [&] { return cuMemcpyDtoH(host, address, 256); });
  require(host[0] == 2 * 2 * 21 * 20000, "counting the launches");
  time_call(
      "recording an event", [&] { return cudaEventRecord(event, stream); },
      [&] { return cuEventRecord(event, stream); });
  time_call(
      "waiting for an idle stream", [&] { return cudaStreamSynchronize(stream); },
      [&] { return cuStreamSynchronize(stream); });
  time_call(
      "allocating and freeing",
      [] {
        void* memory = nullptr;
        return cudaMalloc(&memory, 256) || cudaFree(memory);
      },
      [] {
        CUdeviceptr memory = 0;
        return cuMemAlloc(&memory, 256) || cuMemFree(memory);
      });
}

}  // namespace

int main(int argc, char** argv) {
  require(argc == 5, "reading the arguments");
  std::printf("| Command | Empty cache, s | Full cache, s | Ratio |\n|---|--:|--:|--:|\n");
  time_starts("`pitchwise check saxpy.cu`", {argv[1], "check", argv[2]}, argv[4]);
  time_starts("a Thrust sort of 10,000 integers, already built", {argv[3]}, argv[4]);
  std::printf("\n| Call | Runtime, ns | Driver, ns | Times as long |\n|---|--:|--:|--:|\n");
  time_calls();
}
