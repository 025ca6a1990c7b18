// Two streams hand a buffer back and forth with stream memory operations.
// The consumer's kernel is compiled at run time.
#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                   \
  do {                                                \
    if (int status = (call)) {                        \
      fprintf(stderr, "%s gave %d\n", #call, status); \
      exit(1);                                        \
    }                                                 \
  } while (0)

const char* const kSource = R"(
extern "C" __global__ void add(const unsigned* box, unsigned* sums) {
  sums[threadIdx.x] += box[threadIdx.x] * threadIdx.x;
})";

static CUmodule compile() {
  nvrtcProgram program;
  const char* options[] = {"--gpu-architecture=compute_75", "--std=c++17"};
  size_t size;
  CHECK(nvrtcCreateProgram(&program, kSource, "add.cu", 0, nullptr, nullptr));
  CHECK(nvrtcCompileProgram(program, 2, options));
  CHECK(nvrtcGetPTXSize(program, &size));
  char* ptx = new char[size];
  CHECK(nvrtcGetPTX(program, ptx));
  CHECK(nvrtcDestroyProgram(&program));
  CUmodule module;
  CHECK(cuModuleLoadDataEx(&module, ptx, 0, nullptr, nullptr));
  delete[] ptx;
  return module;
}

static void await(CUstream stream, CUdeviceptr counter, cuuint32_t value) {
  CUstreamBatchMemOpParams operation = {};
  operation.waitValue.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
  operation.waitValue.address = counter;
  operation.waitValue.value = value;
  operation.waitValue.flags = CU_STREAM_WAIT_VALUE_GEQ;
  CHECK(cuStreamBatchMemOp(stream, 1, &operation, 0));
}

int main() {
  const unsigned n = 64, rounds = 5;
  unsigned *memory, result[n];
  CHECK(cudaMalloc(&memory, (2 * n + 2) * sizeof(unsigned)));
  CHECK(cudaMemset(memory, 0, (2 * n + 2) * sizeof(unsigned)));
  CUdeviceptr box = (CUdeviceptr)memory, sums = box + 4 * n, sent = sums + 4 * n, read = sent + 4;
  CUmodule module = compile();
  CUfunction add;
  CHECK(cuModuleGetFunction(&add, module, "add"));
  cudaStream_t producer, consumer;
  CHECK(cudaStreamCreate(&producer));
  CHECK(cudaStreamCreate(&consumer));
  void* arguments[] = {&box, &sums};
  for (unsigned round = 1; round <= rounds; round++) {
    await(producer, read, round - 1);
    CHECK(cuMemsetD32Async(box, round, n, producer));
    CHECK(cuStreamWriteValue32(producer, sent, round, CU_STREAM_WRITE_VALUE_DEFAULT));
    await(consumer, sent, round);
    CHECK(cuLaunchKernel(add, 1, 1, 1, n, 1, 1, 0, consumer, arguments, nullptr));
    CHECK(cuStreamWriteValue32(consumer, read, round, CU_STREAM_WRITE_VALUE_DEFAULT));
  }
  CHECK(cuMemcpyDtoH(result, sums, sizeof result));
  int wrong = 0;
  for (unsigned i = 0; i < n; i++) wrong += result[i] != i * rounds * (rounds + 1) / 2;
  CHECK(cudaStreamDestroy(producer));
  CHECK(cudaStreamDestroy(consumer));
  CHECK(cuModuleUnload(module));
  CHECK(cudaFree(memory));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
