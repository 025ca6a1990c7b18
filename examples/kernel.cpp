// A PTX kernel on the software device: y = a * x + y.
#include <cstdio>
#include <numeric>
#include <pitchwise/pitchwise.hpp>
#include <vector>

namespace {

constexpr const char* ptx = R"(
.version 7.8
.target sm_75
.address_size 64

.visible .entry saxpy(.param .u32 count, .param .f32 a, .param .u64 x, .param .u64 y) {
  .reg .pred %past;
  .reg .b32 %block, %size, %i, %count;
  .reg .f32 %a, %x, %y;
  .reg .b64 %from, %to;
  mov.u32 %block, %ctaid.x;
  mov.u32 %size, %ntid.x;
  mov.u32 %i, %tid.x;
  mad.lo.u32 %i, %block, %size, %i;
  ld.param.u32 %count, [count];
  setp.ge.u32 %past, %i, %count;
  @%past ret;
  ld.param.f32 %a, [a];
  ld.param.u64 %from, [x];
  ld.param.u64 %to, [y];
  mad.wide.u32 %from, %i, 4, %from;
  mad.wide.u32 %to, %i, 4, %to;
  ld.global.f32 %x, [%from];
  ld.global.f32 %y, [%to];
  fma.rn.f32 %y, %a, %x, %y;
  st.global.f32 [%to], %y;
  ret;
}
)";

}  // namespace

int main() try {
  using namespace pitchwise;
  constexpr unsigned count = 1000;
  std::vector<float> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0.0F);
  const View on_host{numbers.data(), {count}};

  const Device device = Device::open("cpu");
  const Kernel saxpy = device.load(ptx).kernel("saxpy");
  const Buffer x = device.allocate<float>({count});
  const Buffer y = device.allocate<float>({count});
  const Stream stream = device.stream();

  stream.copy({.from = on_host, .to = x});
  stream.fill(y, 1.0F);
  stream.launch(saxpy, {.grid = 4, .block = 256}, count, 2.0F, x.as<float>(), y.as<float>());
  stream.copy({.from = y, .to = on_host});
  stream.wait();

  std::printf("2 * 999 + 1 is %g, by %s\n", double{numbers.back()}, explain(saxpy).c_str());
  return numbers.back() == 1999 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
