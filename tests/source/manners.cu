// A correct program, in ways that ask more of the process around it. Usage: manners CASE
#include <pthread.h>
#include <unistd.h>

#include <cstring>
#include <initializer_list>

#include "programs/expect.cuh"

__global__ void spread(float* out) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 200; ++i)
    sum = sinf(sum + out[i % 32]) > 2 ? __shfl_xor_sync(~0U, sum, 1) : i;
  out[32 + threadIdx.x] = sum;
}

void* launch_and_wait(void* /*unused*/) {
  float* out = managed<float>(64);
  spread<<<1, 32>>>(out);
  finish();
  EXPECT(out[63] == 199);
  OK(cudaFree(out));
  return nullptr;
}

// Large enough for several threads to share each copy.
void read_finished_work() {
  constexpr size_t size = size_t{8} << 20;
  char *device, *host;
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  OK(cudaMalloc(&device, size));
  OK(cudaMallocHost(&host, 2 * size));
  for (const size_t bytes : {size_t{64}, size / 64, size}) {
    std::memset(host, 7, bytes);
    OK(cudaMemcpyAsync(device, host, bytes, cudaMemcpyDefault, stream));
    OK(cudaMemcpyAsync(host + size, device, bytes, cudaMemcpyDefault, stream));
    usleep(100'000);
    OK(cudaStreamSynchronize(stream));
    EXPECT(std::memcmp(host, host + size, bytes) == 0);
  }
}

int main(int, char** arguments) {
  if (std::strcmp(arguments[1], "finished") == 0) return read_finished_work(), 0;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 32 << 10);
  pthread_t thread;
  pthread_create(&thread, &small, launch_and_wait, nullptr);
  if (std::strcmp(arguments[1], "small") == 0) return pthread_join(thread, nullptr);
  std::atexit([] { std::puts("ended"); });
  pthread_exit(nullptr);
}
