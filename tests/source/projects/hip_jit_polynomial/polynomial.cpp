// Compiles a polynomial's coefficients into a kernel template at run time.
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#define CHECK(call)                                   \
  do {                                                \
    if (int status = (call)) {                        \
      fprintf(stderr, "%s gave %d\n", #call, status); \
      exit(1);                                        \
    }                                                 \
  } while (0)

const char* const kSource = R"(
#include "settings.h"
template <class T, int... Coefficients>
__global__ void evaluate(T* out) {
  T x = T(threadIdx.x) + FIRST, y = 0;
  ((y = y * x + Coefficients), ...);
  out[threadIdx.x] = y;
})";

int main() {
  hipDeviceProp_t properties;
  CHECK(hipGetDeviceProperties(&properties, 0));
  const std::string target = std::string("--offload-arch=") + properties.gcnArchName;
  const char* options[] = {target.c_str(), "-std=c++17", "-O3"};
  const char *header = "#define FIRST -20\n", *header_name = "settings.h";
  const char *name = "evaluate<long long, 3, 0, -7, 11>", *lowered;
  hiprtcProgram program;
  size_t size;
  CHECK(hiprtcCreateProgram(&program, kSource, "evaluate.hip", 1, &header, &header_name));
  CHECK(hiprtcAddNameExpression(program, name));
  if (hiprtcResult result = hiprtcCompileProgram(program, 3, options)) {
    CHECK(hiprtcGetProgramLogSize(program, &size));
    std::string log(size, '\0');
    CHECK(hiprtcGetProgramLog(program, log.data()));
    fprintf(stderr, "%s\n%s\n", hiprtcGetErrorString(result), log.c_str());
    return 1;
  }
  CHECK(hiprtcGetCodeSize(program, &size));
  std::string code(size, '\0');
  CHECK(hiprtcGetCode(program, code.data()));
  CHECK(hiprtcGetLoweredName(program, name, &lowered));
  hipModule_t module;
  hipFunction_t kernel;
  CHECK(hipModuleLoadData(&module, code.data()));
  CHECK(hipModuleGetFunction(&kernel, module, lowered));
  CHECK(hiprtcDestroyProgram(&program));

  long long values[64], *device;
  CHECK(hipMalloc(&device, sizeof values));
  void* arguments[] = {&device};
  CHECK(hipModuleLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK(hipMemcpy(values, device, sizeof values, hipMemcpyDeviceToHost));
  int wrong = 0;
  for (int x = -20; x < 44; x++) wrong += values[x + 20] != 3 * x * x * x - 7 * x + 11;
  CHECK(hipFree(device));
  CHECK(hipModuleUnload(module));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
