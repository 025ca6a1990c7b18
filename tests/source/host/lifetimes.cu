// Memory that is used before it is written or allocated, or after it is freed.
#include <cuda.h>
#include <unistd.h>

#include <thread>
#include <vector>

#include "cases.cuh"

constexpr size_t side = 416;
constexpr size_t row_bytes = side * sizeof(int);

struct Element {
  int members[12];
};

__global__ void write_ints(int* out) { out[threadIdx.x] = 1; }
__global__ void read_ints(int* out, const int* in) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  out[index] = in[index] + 1;
}
__global__ void read_rows(int* out, const char* rows, size_t pitch) {
  const auto* row = reinterpret_cast<const Element*>(rows + blockIdx.x * pitch);
  out[blockIdx.x * blockDim.x + threadIdx.x] = row[threadIdx.x].members[0] + 1;
}
__global__ void write_volatile(volatile int* out) { out[threadIdx.x] = 1; }
__global__ void read_volatile(int* out, const volatile int* in) {
  out[threadIdx.x] = in[threadIdx.x] + 1;
}

char* plane(size_t& pitch, size_t width = row_bytes, size_t rows = side) {
  char* memory = nullptr;
  OK(cudaMallocPitch(&memory, &pitch, width, rows));
  OK(cudaMemset2D(memory, pitch, 0, width, rows));
  return memory;
}

void order_if_mended() {
  if (!mended) return;
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(other, event));
}

void flat_copy() {
  size_t pitch = 0;
  const char* source = plane(pitch);
  int* copy = device_ints(side * side);
  if (mended) {
    OK(cudaMemcpy2D(copy, row_bytes, source, pitch, row_bytes, side, cudaMemcpyDefault));
  } else {
    OK(cudaMemcpy(copy, source, side * row_bytes, cudaMemcpyDefault));  // flat_copy
  }
  read_ints<<<side, side>>>(device_ints(side * side), copy);
}

void copy_over_written_bytes() {
  int* source = device_ints(64);
  int* copy = device_zeros(64);
  write_ints<<<1, 40>>>(source);
  OK(cudaMemcpy(copy, source, (mended ? 40 : 41) * sizeof(int), cudaMemcpyDefault));
  read_ints<<<1, 64>>>(device_ints(64), copy);
}

void download_of_a_copy() {
  int* copy = device_zeros(64);
  int host[64];
  OK(cudaMemcpy(copy, mended ? device_zeros(64) : device_ints(64), 256, cudaMemcpyDefault));
  OK(cudaMemcpy(host, copy, 256, cudaMemcpyDefault));
}

void download_rows(size_t rows) {
  size_t pitch = 0;
  const char* source = plane(pitch);
  std::vector<char> host(pitch * side);
  const size_t size = mended ? (rows - 1) * pitch + row_bytes : rows * row_bytes;
  OK(cudaMemcpy(host.data(), source, size, cudaMemcpyDefault));
  if (mended) OK(cudaMemcpy(host.data(), source, rows * pitch, cudaMemcpyDefault));
}
void flat_download() { download_rows(side); }
void flat_download_of_some_rows() { download_rows(3); }

void pitch_in_elements() {
  size_t pitch = 0;
  const char* rows = plane(pitch, 8 * sizeof(Element), 2);
  read_rows<<<2, 1>>>(device_ints(2), rows, mended ? pitch : pitch - pitch % sizeof(Element));
}

void free_under_a_fill() {
  int* host = pinned_zeros(64);
  OK(cudaMemsetAsync(host, 1, 256, stream));
  if (mended) OK(cudaStreamSynchronize(stream));
  OK(cudaFreeHost(host));
}

void free_under_a_kernel() {
  int* host = pinned_zeros(64);
  write_ints<<<1, 64, 0, stream>>>(host);
  if (mended) OK(cudaStreamSynchronize(stream));
  OK(cudaFreeHost(host));
}

void unregister_under_a_copy() {
  std::vector<int> host(64);
  OK(cudaHostRegister(host.data(), 256, 0));
  OK(cudaMemcpyAsync(device_ints(64), host.data(), 256, cudaMemcpyDefault, stream));
  if (mended) OK(cudaStreamSynchronize(stream));
  OK(cudaHostUnregister(host.data()));
}

void use_after(size_t ints, int rounds) {
  int* old = device_ints(ints);
  OK(cudaFree(old));
  for (int round = 0; round < rounds; ++round) OK(cudaFree(device_ints(ints)));
  int* fresh = device_ints(ints);
  write_ints<<<1, 1>>>(mended ? fresh : old);
}
void stale_pointer() { use_after(8 << 20, 0); }
void very_stale_pointer() { use_after(100, 5000); }

void churn() {
  for (int round = 0; round < 200; ++round) {
    OK(cudaFree(device_ints(16 << 20)));
    void* const volatile own = malloc(1 << 30);
    EXPECT(own != nullptr);
    free(own);
  }
}

void allocation_on_an_idle_stream() {
  int* memory = nullptr;
  OK(cudaMallocAsync(&memory, 256, stream));
  order_if_mended();
  write_ints<<<1, 64, 0, other>>>(memory);
  OK(cudaFreeAsync(memory, other));
}

void volatile_data() {
  int* data = device_zeros(1024);
  int* out = device_ints(1024);
  write_volatile<<<1, 1024, 0, stream>>>(data);
  order_if_mended();
  read_volatile<<<1, 1024, 0, other>>>(out, data);
}

// It is mended by another thread that writes the value, however late.
void free_behind_a_value_wait() {
  volatile int* flag = pinned_zeros(1);
  int* memory = device_ints(1);
  OK(cuStreamWaitValue32(stream, reinterpret_cast<CUdeviceptr>(flag), 1, 0));
  std::thread writer([=] {
    usleep(50000);
    if (mended) *flag = 1;
  });
  OK(cudaFree(memory));
  *flag = 1;
  writer.join();
}

int main(int count, char** arguments) {
  return run_case(
      count, arguments,
      {CASE(flat_copy), CASE(copy_over_written_bytes), CASE(download_of_a_copy),
       CASE(flat_download), CASE(flat_download_of_some_rows), CASE(pitch_in_elements),
       CASE(free_under_a_fill), CASE(free_under_a_kernel), CASE(unregister_under_a_copy),
       CASE(stale_pointer), CASE(very_stale_pointer), CASE(churn),
       CASE(allocation_on_an_idle_stream), CASE(volatile_data), CASE(free_behind_a_value_wait)});
}
