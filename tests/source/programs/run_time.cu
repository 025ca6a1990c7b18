// NVRTC with headers in memory, name expressions and a log, and then cuLink.
#include <cuda.h>
#include <nvrtc.h>

#include <string>
#include <vector>

#include "expect.cuh"

// It declares standard names itself, as such sources do.
const char* const kernels = R"(
typedef long long int64_t;
#define INFINITY __int_as_float(0x7f800000)
#include <cuda_fp16.h>
#include "../util/twice.h"
__device__ int offset(int);
extern __device__ int bias;
namespace lib {
__constant__ int scale = 3;
template <class T> __global__ void fill(T* out) {
  out[threadIdx.x] = twice(offset(threadIdx.x)) * scale + bias + (float)__float2half(fmax(exp(0.0f), pow(0, 2.0)));
}
})";

struct Program {
  Program(const char* source, const char* name) {
    const char* const header = "template <class T> T twice(T a) { return a + a; }";
    const char* const header_name = "../util/twice.h";
    OK(nvrtcCreateProgram(&handle, source, name, 1, &header, &header_name));
  }
  ~Program() { OK(nvrtcDestroyProgram(&handle)); }

  nvrtcResult compile(std::vector<const char*> options) {
    return nvrtcCompileProgram(handle, options.size(), options.data());
  }

  template <class GetSize, class Get>
  std::string text(GetSize get_size, Get get) {
    size_t size = 0;
    OK(get_size(handle, &size));
    std::string result(size, 'x');
    OK(get(handle, result.data()));
    EXPECT(result.back() == '\0');
    return result;
  }

  nvrtcProgram handle;
};

void test_errors() {
  Program wrong("\n__global__ void k() { nowhere(); }", "it's \"wrong\".cu");
  EXPECT(wrong.compile({}) == NVRTC_ERROR_COMPILATION);
  const std::string log = wrong.text(nvrtcGetProgramLogSize, nvrtcGetProgramLog);
  EXPECT(log.find("it's \"wrong\".cu:2:") != std::string::npos);
  EXPECT(wrong.compile({"--frobnicate"}) == NVRTC_ERROR_INVALID_OPTION);
  const char* name = nullptr;
  EXPECT(nvrtcGetLoweredName(wrong.handle, "k", &name) ==
         NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
}

int main() {
  test_errors();
  Program first(kernels, "kernels.cu");
  OK(nvrtcAddNameExpression(first.handle, "lib::fill<float>"));
  OK(nvrtcAddNameExpression(first.handle, "&lib::scale"));
  OK(first.compile(
      {"--gpu-architecture=compute_75", "-rdc=true", "-default-device", "--std=c++14"}));
  Program second("__device__ int bias = BIAS; __device__ int offset(int i) { return i + 1; }",
                 nullptr);
  OK(second.compile({"-D BIAS=100", "--device-c"}));

  float* out = managed<float>(4);
  CUlinkState link;
  OK(cuLinkCreate(0, nullptr, nullptr, &link));
  std::string ptx = first.text(nvrtcGetPTXSize, nvrtcGetPTX);
  std::string cubin = second.text(nvrtcGetCUBINSize, nvrtcGetCUBIN);
  OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx.data(), ptx.size(), "first", 0, nullptr, nullptr));
  OK(cuLinkAddData(link, CU_JIT_INPUT_CUBIN, cubin.data(), cubin.size(), nullptr, 0, nullptr,
                   nullptr));
  void* image = nullptr;
  size_t size = 0;
  OK(cuLinkComplete(link, &image, &size));
  CUmodule module;
  OK(cuModuleLoadData(&module, image));
  OK(cuLinkDestroy(link));

  const char* name = nullptr;
  CUdeviceptr scale = 0;
  OK(nvrtcGetLoweredName(first.handle, "&lib::scale", &name));
  OK(cuModuleGetGlobal(&scale, &size, module, name));
  OK(cuMemsetD32(scale, 5, 1));
  CUfunction fill;
  OK(nvrtcGetLoweredName(first.handle, "lib::fill<float>", &name));
  OK(cuModuleGetFunction(&fill, module, name));
  void* arguments[] = {&out};
  OK(cuLaunchKernel(fill, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  finish();
  EXPECT(out[0] == 111 && out[3] == 141);
  OK(cudaFree(out));
}
