#include <array>
#include <cstring>

#include "check/programs.hpp"
#include "device/driver.hpp"
#include "harness/rounds.hpp"
#include "kernels/jobs.hpp"

extern "C" {
int cuModuleLoad(void** module, const char* path);
}

namespace bench {
namespace {

constexpr int launches = 10;

unsigned char* upload(const std::vector<float>& values) {
  if (values.empty()) return nullptr;
  unsigned char* memory = device_bytes(values.size() * sizeof(float));
  check(cuMemcpyAsync(memory, values.data(), values.size() * sizeof(float), nullptr));
  return memory;
}

double time_launches(Job job) {
  void* module = nullptr;
  void* kernel = nullptr;
  check(cuModuleLoad(&module, (KERNEL_FOLDER "/" + job.source + ".ptx").c_str()));
  check(cuModuleGetFunction(&kernel, module, job.kernel.c_str()));
  std::vector<float> result(job.wanted.size());
  std::array memory{upload(job.a), upload(job.b), upload(result)};
  std::array<void*, 4> arguments{static_cast<void*>(memory.data()), static_cast<void*>(&memory[1]),
                                 static_cast<void*>(&memory[2]), &job.size};
  const auto launch = [&](int times) {
    for (; times > 0; --times) {
      check(cuLaunchKernel(kernel, job.grid.x, job.grid.y, job.grid.z, job.block.x, job.block.y,
                           job.block.z, 0, nullptr, arguments.data(), nullptr));
    }
    check(cuCtxSynchronize());
  };
  launch(1);
  check(cuMemcpyAsync(result.data(), memory[2], result.size() * sizeof(float), nullptr));
  check(std::memcmp(result.data(), job.wanted.data(), result.size() * sizeof(float)));
  return seconds_for([&] { launch(launches); });
}

}  // namespace

std::vector<Program> kernel_programs() {
  const auto program = [](const char* name, Job (*make)()) {
    return Program{name, [make] { return time_launches(make()); }, true};
  };
  return {program("saxpy", saxpy_job),         program("stencil", stencil_job),
          program("transpose", transpose_job), program("product", product_job),
          program("reduction", reduction_job), program("histogram", histogram_job),
          program("random gather", gather_job)};
}

}  // namespace bench
