// Texture and surface objects by the drivers' descriptors, and the forms of instructions that the
// toolkit's headers do not use. tests/source has the formats, modes and filters.
#include <bit>
#include <numeric>

#include "driver/kernels.hpp"

namespace pitchwise::testing {
namespace {

class TextureObjects : public WithKernels {
 protected:
  static constexpr unsigned words = 3;
  static constexpr unsigned singles = 32;

  /// 4 x 3 words in each of 2 layers, which count from `first` in steps of 1.
  template <class T>
  [[nodiscard]] abi::ResourceDescriptor numbered(unsigned format, T first) const {
    Handle array = new_array({4, 3, 2, format, 1, 3});
    std::array<T, 24> values{};
    std::iota(values.begin(), values.end(), first);
    vendor::cuda::CUDA_MEMCPY3D upload{};
    upload.srcMemoryType = vendor::cuda::CU_MEMORYTYPE_HOST;
    upload.srcHost = values.data();
    upload.srcPitch = upload.WidthInBytes = 16;
    upload.srcHeight = upload.Height = 3;
    upload.dstMemoryType = vendor::cuda::CU_MEMORYTYPE_ARRAY;
    upload.dstArray = static_cast<vendor::cuda::CUarray>(array);
    upload.Depth = 2;
    EXPECT_OK(api("Memcpy3D", &upload));
    return {abi::ResourceDescriptor::array,
            reinterpret_cast<std::uintptr_t>(array),
            0,
            0,
            0,
            0,
            0,
            {},
            0};
  }

  int create(const abi::ResourceDescriptor& resource, const void* view = nullptr) {
    return api("TexObjectCreate", &object, &resource, &sampling, view);
  }

  /// What the instructions leave in %r0, given the object in %h.
  std::uint32_t result_of(const std::string& instructions) {
    module = load((".version 8.0\n.target sm_80\n.address_size 64\n.entry test(.param .u64 out, "
                   ".param .u64 object) {"
                   ".reg .b64 %out, %h; .reg .b32 %r<4>; .reg .b16 %s<4>; ld.param.u64 %out, "
                   "[out]; ld.param.u64 %h, [object];" +
                   instructions + "; st.global.b32 [%out], %r0; }")
                      .c_str());
    Pointer out = device_bytes(4);
    EXPECT_OK(launch(nullptr, function("test"), {}, out, object));
    return word_at(out);
  }

  abi::TextureDescriptor sampling{};
  std::uint64_t object = 0;
};
ON_DRIVERS(TextureObjects, 0);

TEST_P(TextureObjects, TextureInstructions) {
  ASSERT_OK(create(numbered(singles, 1.0F)));
  const auto seven = std::bit_cast<std::uint32_t>(7.0F);
  const std::string place = "[%h, {0, 2.5, 1.5, 0.0}]";
  const std::string words_at = " {%r0, %r1, %r2, %r3}, " + place;
  EXPECT_EQ(result_of("tex.a2d.v4.f32.s32 {%r0, %r1, %r2, %r3}, [%h, {0, 2, 1, 0}]"), seven);
  EXPECT_EQ(result_of("tex.level.a2d.v4.f32.f32" + words_at + ", 0.0"), seven);
  EXPECT_EQ(result_of("tex.grad.a2d.v4.f32.f32" + words_at + ", {0.0, 0.0}, {0.0, 0.0}"), seven);
  EXPECT_EQ(result_of("tld4.r.a2d.v4.f32.f32 {%r3, %r2, %r1, %r0}, " + place), seven);
  constexpr std::uint32_t seven_as_half = 0x4700;
  EXPECT_EQ(
      result_of("tex.a2d.v4.f16.f32 {%s0, %s1, %s2, %s3}, " + place + "; cvt.u32.u16 %r0, %s0"),
      seven_as_half);
  EXPECT_EQ(result_of("tex.a2d.v2.f16x2.f32 {%r0, %r1}, " + place) & 0xffff, seven_as_half);
  EXPECT_EQ(result_of("txq.height.b32 %r0, [%h]"), 3U);
}

TEST_P(TextureObjects, SurfaceInstructions) {
  const abi::ResourceDescriptor resource = numbered(words, 1U);
  ASSERT_OK(api("SurfObjectCreate", &object, &resource));
  const std::string place = "[%h, {1, 8, 1, 0}]";
  const std::string then_load = "; suld.b.a2d.b32.trap {%r0}, " + place;
  EXPECT_EQ(result_of("suld.b.a2d.v2.b32.clamp {%r1, %r0}, " + place), 20U);
  EXPECT_EQ(result_of("sust.b.a2d.v2.b16.zero " + place + ", {5, 1}" + then_load), 0x10005U);
  EXPECT_EQ(result_of("suq.width.b32 %r0, [%h]"), 4U);
  EXPECT_EQ(api("TexObjectDestroy", object), invalid_value);

  const abi::ResourceDescriptor plain{
      abi::ResourceDescriptor::array,
      reinterpret_cast<std::uintptr_t>(new_array({4, 0, 0, words, 1, 2})),
      0,
      0,
      0,
      0,
      0,
      {},
      0};
  ASSERT_OK(api("SurfObjectCreate", &object, &plain));
  EXPECT_EQ(result_of("sust.b.1d.b32.trap [%h, {4}], {7}; sured.b.add.1d.u32.trap [%h, {4}], 2;"
                      "sured.b.max.1d.s32.zero [%h, {4}], -1; suld.b.1d.b32.trap {%r0}, [%h, {4}]"),
            9U);
}

TEST_P(TextureObjects, AViewPicksLayersAndAnotherFormat) {
  constexpr unsigned two_shorts = 8;
  struct {
    abi::ViewDescriptor view{two_shorts, 4, 3, 2, 0, 0, 1, 1};
    std::array<unsigned, 16> reserved{};
  } given;
  sampling.flags = abi::TextureDescriptor::read_as_integer;
  const abi::ResourceDescriptor resource = numbered(words, 0x90000U);
  ASSERT_OK(create(resource, &given));
  EXPECT_EQ(result_of("tex.a2d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [%h, {0, 1, 0, 0}]; mad.lo.u32 "
                      "%r0, %r1, 100, %r0"),
            913U);
  given.view.lastLayer = 2;
  EXPECT_EQ(create(resource, &given), invalid_value);
}

TEST_P(TextureObjects, RefusesBadDescriptors) {
  const auto start = reinterpret_cast<std::uintptr_t>(device_bytes(4096));
  const abi::ResourceDescriptor good{
      abi::ResourceDescriptor::pitched, start, singles, 1, 16, 8, 512, {}, 0};
  ASSERT_OK(create(good));
  std::array<std::uint64_t, 16> view{};
  EXPECT_EQ(api("TexObjectGetResourceViewDesc", view.data(), object),
            is_cuda() ? invalid_value : success);
  EXPECT_OK(api("TexObjectDestroy", object));
  EXPECT_EQ(api("TexObjectDestroy", object), invalid_value);
  const auto code_with = [&](auto member, auto value) {
    abi::ResourceDescriptor changed = good;
    changed.*member = value;
    return create(changed);
  };
  using Resource = abi::ResourceDescriptor;
  EXPECT_EQ(code_with(&Resource::memory, start + 4), invalid_value);
  EXPECT_EQ(code_with(&Resource::pitchInBytes, 500U), invalid_value);
  EXPECT_EQ(code_with(&Resource::width, 129U), invalid_value);
  EXPECT_EQ(code_with(&Resource::height, 9U), invalid_value);
  EXPECT_EQ(code_with(&Resource::numChannels, 3U), invalid_value);
  EXPECT_EQ(code_with(&Resource::resType, 4U), invalid_value);
  EXPECT_EQ(create(Resource{}), is_cuda() ? invalid_handle : invalid_value);
  sampling.filterMode = 1;
  EXPECT_EQ(code_with(&Resource::format, words), invalid_value);
  EXPECT_EQ(api("SurfObjectCreate", &object, &good), invalid_value);
}

}  // namespace
}  // namespace pitchwise::testing
