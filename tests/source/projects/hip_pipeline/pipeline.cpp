// Upload, compute and download on three streams, through two slots that events guard.
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define HIP_CHECK(call)                                                 \
  do {                                                                  \
    hipError_t e = (call);                                              \
    if (e != hipSuccess) {                                              \
      fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(e)); \
      exit(1);                                                          \
    }                                                                   \
  } while (0)

struct Stream {
  hipStream_t handle;
  Stream() { HIP_CHECK(hipStreamCreateWithFlags(&handle, hipStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  ~Stream() { HIP_CHECK(hipStreamDestroy(handle)); }
  operator hipStream_t() const { return handle; }
};

struct Event {
  hipEvent_t handle;
  Event() { HIP_CHECK(hipEventCreateWithFlags(&handle, hipEventDisableTiming)); }
  Event(const Event&) = delete;
  ~Event() { HIP_CHECK(hipEventDestroy(handle)); }
  void record(hipStream_t stream) { HIP_CHECK(hipEventRecord(handle, stream)); }
  void hold(hipStream_t stream) { HIP_CHECK(hipStreamWaitEvent(stream, handle, 0)); }
};

constexpr int kChunk = 512, kChunks = 7, kBytes = kChunk * sizeof(uint32_t);

struct Slot {
  uint32_t* data;
  Event filled, computed, drained;
  Slot() { HIP_CHECK(hipMalloc(&data, kBytes)); }
  ~Slot() { HIP_CHECK(hipFree(data)); }
};

__global__ void scramble(uint32_t* data) {
  uint32_t& word = data[blockIdx.x * blockDim.x + threadIdx.x];
  word = __brev(word) + __popc(word);
}

int main() {
  uint32_t* host;
  HIP_CHECK(hipHostMalloc(&host, kChunks * kBytes, hipHostMallocDefault));
  for (int i = 0; i < kChunks * kChunk; i++) host[i] = i;
  Stream upload, compute, download;
  Slot slots[2];
  for (int chunk = 0; chunk < kChunks; chunk++) {
    auto& [data, filled, computed, drained] = slots[chunk % 2];
    drained.hold(upload);
    HIP_CHECK(hipMemcpyHtoDAsync(data, host + chunk * kChunk, kBytes, upload));
    filled.record(upload);
    filled.hold(compute);
    scramble<<<kChunk / 128, 128, 0, compute>>>(data);
    computed.record(compute);
    computed.hold(download);
    HIP_CHECK(hipMemcpyAsync(host + chunk * kChunk, data, kBytes, hipMemcpyDeviceToHost, download));
    drained.record(download);
  }
  HIP_CHECK(hipStreamSynchronize(download));
  int wrong = 0;
  for (uint32_t i = 0; i < kChunks * kChunk; i++) {
    uint32_t expected = 0;
    for (int bit = 0; bit < 32; bit++) expected += (i >> bit & 1) * ((1u << (31 - bit)) + 1);
    wrong += host[i] != expected;
  }
  HIP_CHECK(hipHostFree(host));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
