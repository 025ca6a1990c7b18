// The 1D batches of `pitchwise bench --device cuda:0`, with CUB's batched copy as a further peer.
// Usage: pitchwise-cub-bench LIBRARY, where the library is made from batched_copy.cu.
#include <cstdio>

#include "base/shared_library.hpp"
#include "gpu/catalog.hpp"
#include "gpu/implementations.hpp"
#include "gpu/report.hpp"

namespace bench::gpu {
namespace {

using BatchedCopy = Function<void*, std::size_t*, const void* const*, void* const*, const unsigned*,
                             unsigned, CUstream_st*>;

template <class T>
pitchwise::Buffer on_device(const Gpu& gpu, const std::vector<T>& values) {
  pitchwise::Buffer buffer = gpu.device.allocate<T>({values.size()});
  gpu.stream.copy({pitchwise::View{values.data(), {values.size()}}, buffer});
  gpu.stream.wait();
  return buffer;
}

// CUB gets its best case: like a Plan, it finds its descriptors on the device.
// NOLINTNEXTLINE(readability-non-const-parameter): CUB writes it
Runner cub_runner(const Gpu& gpu, const BatchedCopy& copy, const Workload& workload,
                  const std::byte* src, std::byte* dst) {
  std::vector<cuda::CUdeviceptr> from;
  std::vector<cuda::CUdeviceptr> to;
  std::vector<unsigned> widths;
  for (const Box& box : workload.boxes) {
    from.push_back(number_of(src + box.from));
    to.push_back(number_of(dst + box.to));
    widths.push_back(static_cast<unsigned>(box.width));
  }
  const auto call = [&gpu, copy, srcs = on_device(gpu, from), dsts = on_device(gpu, to),
                     sizes = on_device(gpu, widths), count = static_cast<unsigned>(widths.size())](
                        void* scratch, std::size_t* size) {
    copy(scratch, size, srcs.as<const void*>(), dsts.as<void*>(), sizes.as<unsigned>(), count,
         gpu.handle);
  };
  std::size_t size = 0;
  call(nullptr, &size);
  return repeating([call, size, scratch = gpu.device.allocate<std::byte>({size})]() mutable {
    call(scratch.as<void>(), &size);
  });
}

void run(const char* library) {
  const BatchedCopy copy{"batched_copy",
                         pitchwise::base::SharedLibrary(library, RTLD_NOW).require("batched_copy")};
  const Gpu gpu("cuda:0");
  std::vector<Implementation> implementations = standard_implementations(gpu);
  implementations.push_back({cub_name, 1, [&](const Workload& workload) -> Binder {
                               return std::bind_front(cub_runner, std::cref(gpu), copy,
                                                      std::cref(workload));
                             }});
  std::vector<Workload> workloads = workloads_for(gpu, {});
  keep_matching(workloads, {"spans"});
  run_and_report(gpu, workloads, implementations, {});
}

}  // namespace
}  // namespace bench::gpu

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: pitchwise-cub-bench LIBRARY\n", stderr);
    return 2;
  }
  bench::gpu::run(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "pitchwise-cub-bench: %s\n", error.what());
  return 1;
}
