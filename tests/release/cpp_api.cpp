// The C++ API of release 0.1.0. Start it with `pitchwise run`, which provides "cuda:0".
#include <cstdio>
#include <numeric>
#include <pitchwise/pitchwise.hpp>
#include <source_location>
#include <utility>

namespace {

using namespace pitchwise;
namespace cuda = vendor::cuda;
namespace hip = vendor::hip;
namespace hip5 = vendor::hip5;
using Ints = std::vector<int>;

void expect(bool condition, std::source_location where = std::source_location::current()) {
  if (!condition) throw std::logic_error("failed at line " + std::to_string(where.line()));
}

// Programs that were built against the release hold these numbers.
template <class Enum>
consteval bool count_from_zero(std::initializer_list<Enum> values) {
  int next = 0;
  return std::ranges::all_of(values, [&](Enum value) { return static_cast<int>(value) == next++; });
}
static_assert(count_from_zero({ErrorCode::invalid_value, ErrorCode::invalid_pitch,
                               ErrorCode::invalid_direction, ErrorCode::overflow,
                               ErrorCode::overlap, ErrorCode::not_supported,
                               ErrorCode::out_of_memory, ErrorCode::out_of_bounds,
                               ErrorCode::invalid_state, ErrorCode::invalid_module,
                               ErrorCode::kernel_fault, ErrorCode::driver_failure}));
static_assert(count_from_zero({Memory::device, Memory::array, Memory::managed, Memory::pinned,
                               Memory::registered}));
static_assert(count_from_zero({Schedule::usual, Schedule::late, Schedule::random}));
static_assert(count_from_zero({SourceAccess::in_order, SourceAccess::during_call,
                               SourceAccess::any_time}));
static_assert(count_from_zero({Until::reached, Until::at_least, Until::equal, Until::common_bit,
                               Until::common_zero}));
static_assert(count_from_zero({Update::assign, Update::add, Update::bit_and, Update::bit_or}));
static_assert(count_from_zero({GpuEngine::automatic, GpuEngine::kernel, GpuEngine::driver}));
static_assert(max_rank == 8 && Descriptor<cuda::CUDA_MEMCPY2D> && !Descriptor<int>);

View view_of(Ints& values) { return {values.data(), {values.size()}}; }

Ints packed(const View& view) {
  Ints values(
      std::accumulate(view.shape().begin(), view.shape().end(), std::size_t{1}, std::multiplies()));
  copy({.from = view, .to = View{values.data(), view.shape()}});
  return values;
}

void machine() {
  set_thread_count(3);
  const Info found = info();
  expect(thread_count() == 3 && found.threads == 3 && found.devices.at(0) == "cpu");
  expect(!found.version.empty() && !found.simd_target.empty());
  expect(found.l1_bytes > 0 && found.l2_bytes > 0 && found.l3_bytes > 0);
  set_thread_count(0);
}

void views() {
  const Ints numbers{0, 1, 2, 3, 4, 5};
  const View all{numbers.data(), {2, 3}};
  expect(all.data() == numbers.data() && all.element_size() == 4 && all.read_only());
  expect(all.rank() == 2 && all.shape() == Shape(Ints{2, 3}) && all.strides() == Strides{12, 4});
  expect(packed(all.slice({}, Range{0, Range::to_end, 2})) == Ints{0, 2, 3, 5});
  expect(packed(all.permute({1, 0})) == Ints{0, 3, 1, 4, 2, 5});
  expect(packed(all.flip(1)) == Ints{2, 1, 0, 5, 4, 3});
  expect(packed(all.slice({1, 2}).broadcast({2, 3})) == Ints{3, 4, 5, 3, 4, 5});
  expect(packed(View{numbers.data(), {2}, {16}}) == Ints{0, 4});
  expect(packed(View::untyped(numbers.data(), 4, {2})) == Ints{0, 1});
  expect(packed(View::untyped(numbers.data(), 4, {2}, {8})) == Ints{0, 2});

  Ints filled(3);
  fill(view_of(filled), 7);
  fill(view_of(filled).slice({0, 1}), &numbers[5], sizeof(int));
  expect(filled == Ints{5, 7, 7});
  expect(!explain(Copy{all.slice({0, 1}), View{filled.data(), {1, 3}}}).empty());
}

void batches() {
  Ints from{1, 2, 3, 4};
  Ints to(4);
  const Copy first{view_of(from).slice({0, 1}), view_of(to).slice({1, 2})};
  Batch batch;
  batch.reserve(2);
  batch.add(first);
  copy(batch);
  expect(batch.size() == 1 && to == Ints{0, 1, 0, 0});
  copy(Plan(batch, Bases{from.data(), to.data()}), {.from = &from[2], .to = &to[2]});
  from[0] = 9;
  copy(Plan(first));
  expect(to == Ints{0, 9, 0, 3} && !explain(Plan(batch)).empty());
  expect(!explain_on_gpu(Plan(batch), Memory::pinned, std::nullopt, {.max_sms = 2}).empty());

  Batch copied = batch;
  Batch twice = std::move(copied);
  twice.add(first);
  copied = twice;
  batch = std::move(copied);
  std::optional<Error> refusal;
  try {
    copy(batch);
  } catch (const Error& error) {
    refusal = error;
  }
  expect(refusal && refusal->code() == ErrorCode::overlap && refusal->entry().has_value());
  expect(std::string(Error(ErrorCode::overflow, "why").what()) == "why");
  batch.clear();
  expect(batch.size() == 0);

  void* const dsts[] = {to.data()};
  const void* const srcs[] = {&from[3]};
  const std::size_t sizes[] = {sizeof(int)};
  copy_batch(dsts, srcs, sizes, 1);
  expect(to[0] == 4);
}

// Each descriptor gathers the first column of a 2 x 2 matrix, through each call that takes one.
void descriptors(const Stream& stream) {
  Ints from{1, 2, 3, 4};
  Ints to(2);
  const auto use = [&](const auto& descriptor) {
    const auto arrived = [&] {
      stream.wait();
      expect(to == Ints{1, 3});
      std::ranges::fill(to, 0);
    };
    copy(descriptor);
    arrived();
    copy_batch(&descriptor, 1);
    arrived();
    Batch batch;
    batch.add(descriptor);
    copy(batch);
    arrived();
    stream.copy(descriptor);
    arrived();
    stream.copy_batch(&descriptor, 1);
    arrived();
  };
  const auto use_pitched = [&]<class T>(T descriptor, auto host) {
    descriptor.srcMemoryType = descriptor.dstMemoryType = host;
    descriptor.srcHost = from.data();
    descriptor.dstHost = to.data();
    descriptor.srcPitch = 8;
    descriptor.dstPitch = descriptor.WidthInBytes = 4;
    descriptor.Height = 2;
    if constexpr (requires { T::Depth; }) {
      descriptor.Depth = 1;
      descriptor.srcHeight = descriptor.dstHeight = 2;
    }
    use(descriptor);
  };
  use_pitched(cuda::CUDA_MEMCPY2D{}, cuda::CU_MEMORYTYPE_HOST);
  use_pitched(cuda::CUDA_MEMCPY3D{}, cuda::CU_MEMORYTYPE_HOST);
  use_pitched(hip::hip_Memcpy2D{}, hip::hipMemoryTypeHost);
  use_pitched(hip::HIP_MEMCPY3D{}, hip::hipMemoryTypeHost);
  use_pitched(hip5::hip_Memcpy2D{}, hip5::hipMemoryTypeHost);
  use_pitched(hip5::HIP_MEMCPY3D{}, hip5::hipMemoryTypeHost);
  use(hip::hipMemcpy3DParms{nullptr,
                            {},
                            {from.data(), 8, 8, 2},
                            nullptr,
                            {},
                            {to.data(), 4, 4, 2},
                            {4, 2, 1},
                            hip::hipMemcpyHostToHost});
  use(hip::hipMemcpy3DBatchOp{{hip::hipMemcpyOperandTypePointer, {.ptr = {from.data(), 8, 0, {}}}},
                              {hip::hipMemcpyOperandTypePointer, {.ptr = {to.data(), 4, 0, {}}}},
                              {4, 2, 1},
                              hip::hipMemcpySrcAccessOrderStream,
                              hip::hipMemcpyFlagDefault});
  const auto operand = [](Ints& values, std::size_t pitch) {
    return cuda::CUmemcpy3DOperand{
        cuda::CU_MEMCPY_OPERAND_TYPE_POINTER,
        {.ptr = {reinterpret_cast<cuda::CUdeviceptr>(values.data()), pitch, 0, {}}}};
  };
  use(cuda::CUDA_MEMCPY3D_BATCH_OP{operand(from, 8),
                                   operand(to, 4),
                                   {4, 2, 1},
                                   cuda::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM,
                                   cuda::CU_MEMCPY_FLAG_DEFAULT});
}

void memory(const Device& device) {
  expect(device.info().software && !device.info().model.empty());
  const Buffer image =
      device.allocate<int>({2, 3}, {.memory = Memory::device, .pitched = true, .label = "image"});
  expect(image.strides()[0] == 512 && device.memory_free() < device.memory_size());
  const BufferInfo found = buffer_at(image.as<int>() + 1).value_or(BufferInfo{});
  expect(found.memory == Memory::device && found.device == device.name());
  expect(found.start == image.data() && found.size >= 524 && found.label == "image");
  expect(device.allocate(4, {2, 3}, {.memory = Memory::array}).array<cuda::CUarray>() != nullptr);
  Ints own(4);
  expect(device.pin(view_of(own), "own").data() == own.data());

  const Stream stream = device.stream();
  const Pool pool = device.pool({.release_threshold = 1 << 26, .max_size = 1 << 26});
  const Buffer pooled = stream.allocate<int>(pool, {4}, {.label = "pooled"});
  expect(pool.used() >= 16 && pool.reserved() >= pool.used());
  stream.free(pooled);
  stream.free(stream.allocate<int>({4}));
  device.wait();
  pool.trim(0);
  expect(pool.used() == 0 && pool.reserved() == 0);
}

void streams(const Device& device) {
  const Stream stream = device.stream({.engine = GpuEngine::automatic, .max_sms = 2});
  const Stream other = device.stream();
  const Buffer buffer = device.allocate<int>({4});
  const Buffer counter = device.allocate<std::uint32_t>({1}, {.memory = Memory::pinned});
  auto* word = counter.as<std::uint32_t>();
  *word = 0;
  Ints host{1, 2, 3, 4};
  Batch download;
  download.add({buffer, view_of(host)});

  const Event start = stream.mark();
  stream.copy({.from = view_of(host), .to = buffer}, SourceAccess::during_call);
  stream.fill(buffer.slice({0, 1}), 7);
  stream.fill(buffer.slice({1, 2}), &host[3], sizeof(int));
  stream.fence();
  stream.write(word, 1);
  stream.write(word, 2, Update::add);
  other.wait_until(word, Until::equal, 3, 0xFF);
  other.copy(download);
  const Event end;
  other.record(end);
  stream.after(end);
  Ints seen;
  stream.call([&] { seen = host; });
  stream.wait();
  end.wait();
  expect(seen == Ints{7, 4, 3, 4} && stream.idle() && end.reached() &&
         end.since(start).count() >= 0);

  Ints second(4);
  const Plan plan(download, {buffer.data(), host.data()});
  const Graph captured = stream.capture([&] { stream.copy(plan); });
  Graph built(device);
  const Graph::Node first = built.add([&](const Stream& on) { on.fill(buffer, 5); });
  built.add([&](const Stream& on) { on.copy(plan, Bases{buffer.data(), second.data()}); }, {first});
  stream.launch(built);
  stream.launch(captured);
  stream.wait();
  expect(host == Ints(4, 5) && second == host);
}

void kernels(const Device& device) {
  const Module module = device.load(R"(
    .version 7.8
    .target sm_75
    .address_size 64
    .visible .global .align 4 .u32 total;
    .visible .entry add(.param .u32 step) {
      .reg .b32 %step;
      ld.param.u32 %step, [step];
      red.global.add.u32 [total], %step;
      ret;
    })",
                                    {.vectorise = true});
  const Kernel kernel = module.kernel("add");
  const Stream stream = device.stream();
  stream.launch(kernel, {.grid = dim3(2, 1, 1), .block = 3, .shared_bytes = 16}, 5);
  stream.wait();
  expect(*module.global("total").as<int>() == 30);
  expect(kernel.name() == "add" && !explain(kernel).empty());
}

void checker(const Device& device) {
  const Checker checker(
      {.schedule = Schedule::late, .seed = 1, .hang_timeout = std::chrono::seconds(60)});
  const Buffer buffer = device.allocate<int>({4});
  for (const Stream& stream : {device.stream(), device.stream()}) stream.fill(buffer, 1);
  device.wait();
  const Finding race = checker.findings().at(0);
  expect(race.kind == "race" && !race.is_warning && race.count == 1);
  expect(!race.text.empty() && race.json.starts_with('{'));
}

}  // namespace

int main() try {
  machine();
  views();
  batches();
  const Device cpu = Device::open("cpu");
  descriptors(cpu.stream());
  memory(cpu);
  streams(cpu);
  kernels(cpu);
  checker(cpu);

  const Device gpu = Device::open("cuda:0");
  streams(gpu);
  const Stream stream = gpu.stream();
  expect(gpu.adopt_stream(stream.native_handle(), {}).native_handle() == stream.native_handle());
  // This program makes no context current.
  try {
    Device::adopt_context(nullptr);
  } catch (const Error&) {
    return 0;
  }
  expect(false);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
