// hiprtc, with its linker.
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <vector>

#include "expect.cuh"

int main() {
  const char* const sources[] = {
      R"(
#include <hip/hip_runtime.h>
__device__ float2 pair(int);
template <int N> __global__ void fill(float2* out) { out[threadIdx.x] = pair(threadIdx.x) * N; })",
      "__device__ float2 pair(int i) { return {(float)i, __half2float(__half(0.5f))}; }"};
  const char* options[] = {"--offload-arch=gfx90a", "-O3", "-fgpu-rdc"};
  hiprtcLinkState link;
  OK(hiprtcLinkCreate(0, nullptr, nullptr, &link));
  hiprtcProgram programs[2];
  for (int i = 0; i < 2; ++i) {
    OK(hiprtcCreateProgram(&programs[i], sources[i], "part.hip", 0, nullptr, nullptr));
    if (i == 0) OK(hiprtcAddNameExpression(programs[i], "fill<4>"));
    OK(hiprtcCompileProgram(programs[i], 3, options));
    size_t size = 0;
    OK(hiprtcGetBitcodeSize(programs[i], &size));
    std::vector<char> code(size);
    OK(hiprtcGetBitcode(programs[i], code.data()));
    OK(hiprtcLinkAddData(link, HIPRTC_JIT_INPUT_LLVM_BITCODE, code.data(), size, "part", 0, nullptr,
                         nullptr));
  }
  void* image = nullptr;
  size_t size = 0;
  OK(hiprtcLinkComplete(link, &image, &size));
  hipModule_t module;
  OK(hipModuleLoadData(&module, image));
  OK(hiprtcLinkDestroy(link));
  const char* name = nullptr;
  OK(hiprtcGetLoweredName(programs[0], "fill<4>", &name));
  hipFunction_t fill;
  OK(hipModuleGetFunction(&fill, module, name));
  for (hiprtcProgram& program : programs) OK(hiprtcDestroyProgram(&program));

  float2* out = nullptr;
  OK(hipHostMalloc(&out, 3 * sizeof(float2)));
  void* arguments[] = {&out};
  OK(hipModuleLaunchKernel(fill, 1, 1, 1, 3, 1, 1, 0, nullptr, arguments, nullptr));
  OK(hipDeviceSynchronize());
  EXPECT(out[2] == float2(8, 2));
  OK(hipHostFree(out));
}
