#include "support/engines.hpp"

#define PITCHWISE_WITHOUT_CUDA_H
#include <hwy/targets.h>
#include <pitchwise/cuda.h>

#include "cpu/threads.hpp"
#include "support/gpu.hpp"

namespace pitchwise::testing {
namespace {

std::vector<cpu::Kernels> kernels_of_each_target() {
  std::vector<cpu::Kernels> found;
  // Taking away the best target each time also reaches the fallbacks. Those that the library was
  // not built for dispatch to one that it was.
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    const cpu::Kernels kernels = cpu::best_kernels();
    if (found.empty() || std::string_view(found.back().target) != kernels.target) {
      found.push_back(kernels);
    }
#ifdef BEST_TARGET_ONLY
    break;
#endif
  }
  hwy::SetSupportedTargetsForTest(0);
  return found;
}

}  // namespace

const std::vector<EngineCase>& all_engines() {
  static const std::vector<EngineCase> engines = [] {
    cpu::Tuning far{.caches = {.l1 = 4096, .l2 = 256, .l3 = std::size_t{1} << 40}};
    cpu::Tuning streaming{.caches = {.l1 = 4096, .l2 = 256, .l3 = 512}};
    far.few_rows = streaming.few_rows = 4;
    std::vector<EngineCase> result;
    for (const cpu::Kernels& kernels : kernels_of_each_target()) {
      const std::string name = kernels.target;
      result.push_back({name, {kernels, cpu::Tuning{cpu::detect_caches()}}, 2});
      result.push_back({name + "_far", {kernels, far}, 1});
      result.push_back({name + "_streaming", {kernels, streaming}, 1});
      result.push_back({name + "_threads", {kernels, streaming}, 3});
    }
    const auto add_gpu = [&](const std::string& name, GpuCase gpu) {
      result.push_back({"cuda_" + name, result.front().engine, 1, gpu});
    };
    // Registered memory keeps its guard pages, so a kernel that reads too far faults.
    add_gpu("kernel", {Memory::registered, Memory::registered, {.engine = GpuEngine::kernel}});
    add_gpu("driver", {Memory::managed, Memory::registered, {.engine = GpuEngine::driver}});
    add_gpu("device", {Memory::device, Memory::device});
    add_gpu("two_sms", {Memory::managed, Memory::managed, {.max_sms = 2}});
    add_gpu("from_pageable", {std::nullopt, Memory::managed});
    add_gpu("to_pageable", {Memory::managed, std::nullopt});
    return result;
  }();
  return engines;
}

UsingEngine::UsingEngine(const cpu::Config& engine, std::size_t threads) : engine_(engine) {
  cpu::override_config(&engine_);
  cpu::set_thread_count(threads);
}

UsingEngine::~UsingEngine() {
  cpu::override_config(nullptr);
  cpu::set_thread_count(0);
}

void OnEveryEngine::SetUp() {
  const std::optional<GpuCase>& gpu = GetParam().gpu;
  if (!gpu) return;
  if (const auto obstacle = prepare_gpu()) GTEST_SKIP() << *obstacle;
  const Device device = Device::open("cuda:0");
  stream = device.stream(gpu->options);
  for (const auto& [arena, kind] :
       {std::pair{&source, gpu->source}, {&destination, gpu->destination}}) {
    const std::span memory = arena->memory();
    if (kind == Memory::registered) {
      gpu_memory_.push_back(device.pin(View{memory.data(), {memory.size()}}));
    } else if (kind) {
      gpu_memory_.push_back(device.allocate<std::byte>({memory.size()}, {.memory = *kind}));
      auto* const start = gpu_memory_.back().as<std::byte>();
      kind == Memory::device ? arena->move_to_device(start, device.stream())
                             : arena->move_to(start);
    }
  }
}

void OnEveryEngine::run(const std::function<void()>& queue_work) {
  const DriverCalls calls;
  random.one_in(2) ? queue_work() : stream.launch(stream.capture(queue_work));
  stream.wait();
  const std::optional<GpuCase>& gpu = GetParam().gpu;
  if (!gpu) return;
  const std::size_t launches = calls.of("cuLaunchKernel");
  EXPECT_LE(launches, 1 + calls.of("cuMemAllocAsync"));
  if (gpu->options.engine != GpuEngine::kernel) return;
  // So the bytes are the kernel's work: the driver has copied at most its table.
  EXPECT_EQ(calls.of("cuMemcpy"), calls.of("cuMemcpyAsync"));
  EXPECT_LE(calls.of("cuMemcpyAsync"), launches);
}

void OnEveryEngine::copy_batch(void* const* dsts, const vendor::cuda::CUdeviceptr* srcs,
                               const std::size_t* sizes, std::size_t count) {
  if (!on_gpu()) return pitchwise::copy_batch(dsts, srcs, sizes, count);
  std::vector<vendor::cuda::CUdeviceptr> addresses(count);
  std::ranges::transform(dsts, dsts + count, addresses.begin(), plan::address_of);
  const vendor::cuda::CUmemcpyAttributes attributes{
      static_cast<vendor::cuda::CUmemcpySrcAccessOrder>(random.between(1, 3)), {}, {}, 0};
  const std::size_t first = 0;
  const DriverCalls calls;
  ASSERT_EQ(pitchwise_cuMemcpyBatchAsync(addresses.data(), srcs, sizes, count, &attributes, &first,
                                         1, static_cast<CUstream_st*>(stream.native_handle())),
            0)
      << pitchwise_last_error();
  stream.mark().wait();
  // Sources on the device that must be read during the call take a launch of their own.
  const bool reads_early =
      attributes.srcAccessOrder == vendor::cuda::CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL &&
      GetParam().gpu.value_or(GpuCase{}).source.value_or(Memory::registered) != Memory::registered;
  EXPECT_LE(calls.of("cuLaunchKernel"), reads_early ? 2U : 1U);
}

std::uint64_t OnEveryEngine::seed() {
  auto seed = static_cast<std::uint64_t>(::testing::GTEST_FLAG(random_seed));
  for (const char letter : GetParam().name)
    seed = (seed * 131) + static_cast<unsigned char>(letter);
  return seed;
}

}  // namespace pitchwise::testing
