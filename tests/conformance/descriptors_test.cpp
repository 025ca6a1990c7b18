#include "support/engines.hpp"
#include "support/model.hpp"

namespace pitchwise::testing {
namespace {

namespace cuda = vendor::cuda;
namespace hip = vendor::hip;
namespace hip5 = vendor::hip5;

struct Size {
  std::size_t width, height, depth;
};

// One end, as the vendors' manuals describe it.
struct End {
  std::size_t x, y, z, pitch, height;
  std::byte* base = nullptr;

  [[nodiscard]] std::size_t offset() const { return (((z * height) + y) * pitch) + x; }
  [[nodiscard]] std::byte* start() const { return base + offset(); }
  [[nodiscard]] Layout layout(Size size) const {
    const auto row = static_cast<std::ptrdiff_t>(pitch);
    return {1,
            {size.depth, size.height, size.width},
            {row * static_cast<std::ptrdiff_t>(height), row, 1}};
  }
};

struct Job {
  Size size;
  End src, dst;

  [[nodiscard]] Copy views() const {
    return {src.layout(size).at(src.start()), dst.layout(size).at(dst.start())};
  }
};

template <class To>
To address(std::byte* pointer) {
  return reinterpret_cast<To>(pointer);
}

// Each side is named as host memory or as a unified address; the unused field holds junk.
template <class T>
T driver_descriptor(const Job& job, Random& random) {
  using Type = decltype(T::srcMemoryType);
  using Number = decltype(T::srcPitch);
  using Device = decltype(T::srcDevice);
  const auto type = [](bool host) {
    if constexpr (std::same_as<Type, cuda::CUmemorytype>) {
      return host ? cuda::CU_MEMORYTYPE_HOST : cuda::CU_MEMORYTYPE_UNIFIED;
    } else {
      return host ? Type::hipMemoryTypeHost : Type::hipMemoryTypeUnified;
    }
  };
  const auto number = [](std::size_t value) { return static_cast<Number>(value); };
  auto* const junk = reinterpret_cast<std::byte*>(8);
  const bool src_host = random.one_in(2);
  const bool dst_host = random.one_in(2);
  T copy{};
  copy.srcMemoryType = type(src_host);
  copy.srcHost = src_host ? job.src.base : junk;
  copy.srcDevice = address<Device>(src_host ? junk : job.src.base);
  copy.srcXInBytes = number(job.src.x);
  copy.srcY = number(job.src.y);
  copy.srcPitch = number(job.src.pitch);
  copy.dstMemoryType = type(dst_host);
  copy.dstHost = dst_host ? job.dst.base : junk;
  copy.dstDevice = address<Device>(dst_host ? junk : job.dst.base);
  copy.dstXInBytes = number(job.dst.x);
  copy.dstY = number(job.dst.y);
  copy.dstPitch = number(job.dst.pitch);
  copy.WidthInBytes = number(job.size.width);
  copy.Height = number(job.size.height);
  if constexpr (requires { copy.Depth; }) {
    copy.srcZ = number(job.src.z);
    copy.srcHeight = number(job.src.height);
    copy.dstZ = number(job.dst.z);
    copy.dstHeight = number(job.dst.height);
    copy.Depth = number(job.size.depth);
  }
  return copy;
}

hip::hipMemcpy3DParms parms(const Job& job, Random& random) {
  const auto pitched = [&](const End& end) {
    return hip::hipPitchedPtr{end.base, end.pitch, job.size.width, end.height};
  };
  return {.srcArray = nullptr,
          .srcPos = {job.src.x, job.src.y, job.src.z},
          .srcPtr = pitched(job.src),
          .dstArray = nullptr,
          .dstPos = {job.dst.x, job.dst.y, job.dst.z},
          .dstPtr = pitched(job.dst),
          .extent = {job.size.width, job.size.height, job.size.depth},
          .kind = random.one_in(2) ? hip::hipMemcpyHostToHost : hip::hipMemcpyDefault};
}

template <class T>
T batch_op(const Job& job, Random& random) {
  T op{};
  const auto set = [&](auto& operand, const End& end) {
    operand.type = decltype(operand.type){1};
    operand.op.ptr.ptr = address<decltype(operand.op.ptr.ptr)>(end.start());
    operand.op.ptr.rowLength = end.pitch == job.size.width ? 0 : end.pitch;
    operand.op.ptr.layerHeight = end.height == job.size.height ? 0 : end.height;
  };
  set(op.src, job.src);
  set(op.dst, job.dst);
  op.extent = {job.size.width, job.size.height, job.size.depth};
  op.srcAccessOrder = static_cast<decltype(op.srcAccessOrder)>(random.between(1, 3));
  op.flags = random.one_in(2) ? 1 : 0;
  return op;
}

class Descriptors : public OnEveryEngine {
 protected:
  Job random_job(bool is_3d) {
    const Size size{random.between(1, random.pick({8, 130, 700})), random.between(1, 20),
                    is_3d ? random.between(1, 4) : 1};
    const auto some = [&](std::size_t most) {
      return random.one_in(2) ? 0 : random.between(0, most);
    };
    const auto end = [&] {
      const std::size_t x = some(9);
      const std::size_t y = some(3);
      return End{x, y, is_3d ? some(2) : 0, x + size.width + some(70), y + size.height + some(3)};
    };
    return {size, end(), end()};
  }

  // Lays the jobs' ends out one after another.
  std::vector<Copy> place(std::span<Job> jobs) {
    for (const auto& [end, arena] : {std::pair{&Job::src, &source}, {&Job::dst, &destination}}) {
      std::size_t total = 0;
      for (const Job& job : jobs) total += (job.*end).layout(job.size).span();
      // A device looks an operand up by its base, which must so lie in the arena.
      std::size_t lead = 0;
      for (const Job& job : jobs) lead = on_gpu() ? std::max(lead, (job.*end).offset()) : 0;
      std::byte* next = arena->place(lead + total, random) + lead;
      for (Job& job : jobs) {
        (job.*end).base = next - (job.*end).offset();
        next += (job.*end).layout(job.size).span();
      }
    }
    std::vector<Copy> copies;
    for (const Job& job : jobs) copies.push_back(job.views());
    expect_copies(copies, destination);
    return copies;
  }

  // Alone, as an array, in a Batch and in a Plan.
  template <class T>
  void check(T (*make)(const Job&, Random&), bool is_3d) {
    for (int i = 0; i < 100; ++i) {
      const int way = i % 4;
      std::vector<Job> jobs(way == 0 ? 1 : random.between(1, 6));
      for (Job& job : jobs) job = random_job(is_3d);
      const std::vector<Copy> copies = place(jobs);
      random.shuffle(jobs);
      std::vector<T> descriptors;
      Batch batch;
      for (const Job& job : jobs) batch.add(descriptors.emplace_back(make(job, random)));
      if (way == 0) copy(descriptors.front());
      if (way == 1) copy_batch(descriptors.data(), descriptors.size());
      if (way == 2) copy(batch);
      if (way == 3) copy(Plan(batch));
      ASSERT_TRUE(as_expected()) << "way " << way << ", " << describe(copies.front());
    }
  }
};
RUN_ON_EVERY_ENGINE(Descriptors);

TEST_P(Descriptors, Cuda2D) { check(driver_descriptor<cuda::CUDA_MEMCPY2D>, false); }
TEST_P(Descriptors, Cuda3D) { check(driver_descriptor<cuda::CUDA_MEMCPY3D>, true); }
TEST_P(Descriptors, CudaBatchOp) { check(batch_op<cuda::CUDA_MEMCPY3D_BATCH_OP>, true); }
TEST_P(Descriptors, Hip2D) { check(driver_descriptor<hip::hip_Memcpy2D>, false); }
TEST_P(Descriptors, Hip3D) { check(driver_descriptor<hip::HIP_MEMCPY3D>, true); }
TEST_P(Descriptors, Hip3DParms) { check(parms, true); }
TEST_P(Descriptors, HipBatchOp) { check(batch_op<hip::hipMemcpy3DBatchOp>, true); }
TEST_P(Descriptors, Rocm5Hip2D) { check(driver_descriptor<hip5::hip_Memcpy2D>, false); }
TEST_P(Descriptors, Rocm5Hip3D) { check(driver_descriptor<hip5::HIP_MEMCPY3D>, true); }

TEST_P(Descriptors, OneDimensionalBatches) {
  for (int i = 0; i < 40; ++i) {
    const std::size_t longest = random.pick({8, 300, 3000, 40'000});
    std::vector<Job> jobs(random.between(1, std::min<std::size_t>(700, 300'000 / longest)));
    for (Job& job : jobs) {
      const std::size_t size = random.between(1, longest);
      job = {{size, 1, 1}, {0, 0, 0, size, 1}, {0, 0, 0, size, 1}};
    }
    place(jobs);
    if (i % 4 != 0) random.shuffle(jobs);
    std::vector<void*> dsts;
    std::vector<cuda::CUdeviceptr> srcs;
    std::vector<std::size_t> sizes;
    for (const Job& job : jobs) {
      dsts.insert(dsts.end(), {job.dst.base, nullptr});
      srcs.insert(srcs.end(), {address<cuda::CUdeviceptr>(job.src.base), 0});
      sizes.insert(sizes.end(), {job.size.width, 0});  // empty entries need no pointers
    }
    copy_batch(dsts.data(), srcs.data(), sizes.data(), sizes.size());
    ASSERT_TRUE(as_expected()) << jobs.size() << " entries of up to " << longest;
  }
}

}  // namespace
}  // namespace pitchwise::testing
