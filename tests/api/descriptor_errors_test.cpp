// Where the vendors' rules refuse a descriptor, and where they differ.
#include <gmock/gmock.h>

#include <numeric>
#include <pitchwise/pitchwise.hpp>

#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

namespace cuda = vendor::cuda;
namespace hip = vendor::hip;
namespace hip5 = vendor::hip5;
using enum ErrorCode;

constexpr std::size_t huge = std::size_t{1} << 63;

class DescriptorRules : public ::testing::Test {
 protected:
  DescriptorRules() { std::iota(from.begin(), from.end(), 1); }

  // 4 x 2 (x 2) bytes at pitch 8.
  template <class T>
  T valid(unsigned host) {
    T copy{};
    copy.srcMemoryType = copy.dstMemoryType = static_cast<decltype(copy.srcMemoryType)>(host);
    copy.srcHost = from.data();
    copy.dstHost = to.data();
    copy.srcPitch = copy.dstPitch = 8;
    copy.WidthInBytes = 4;
    copy.Height = 2;
    if constexpr (requires { copy.Depth; }) copy.srcHeight = copy.dstHeight = copy.Depth = 2;
    return copy;
  }

  hip::hipMemcpy3DBatchOp hip_op(std::size_t at) {
    return {{hip::hipMemcpyOperandTypePointer, {.ptr = {&from[at], 8, 2, {}}}},
            {hip::hipMemcpyOperandTypePointer, {.ptr = {&to[at], 8, 2, {}}}},
            {4, 2, 2},
            hip::hipMemcpySrcAccessOrderAny,
            0};
  }

  template <class T, class Change>
  ::testing::AssertionResult refused(T descriptor, const Change& change, ErrorCode code,
                                     std::string_view words) {
    change(descriptor);
    return untouched(refuses([&] { copy(descriptor); }, code, words));
  }

  // As the second entry, after a valid one.
  template <class T = hip::hipMemcpy3DBatchOp, class Change>
  ::testing::AssertionResult refused_op(const Change& change, ErrorCode code,
                                        std::string_view words) {
    std::array ops{std::bit_cast<T>(hip_op(0)), std::bit_cast<T>(hip_op(4))};
    change(ops[1]);
    return untouched(refuses([&] { copy_batch(ops.data(), ops.size()); }, code, words, 1));
  }

  [[nodiscard]] ::testing::AssertionResult untouched(
      const ::testing::AssertionResult& result) const {
    return to == decltype(to){} ? result : ::testing::AssertionFailure() << "bytes were written";
  }

  std::array<unsigned char, 64> from{};
  std::array<unsigned char, 64> to{};
};

#define WITH(statement) [&](auto& d) { statement; }

TEST_F(DescriptorRules, Cuda2D) {
  const auto ok = valid<cuda::CUDA_MEMCPY2D>(1);
  EXPECT_TRUE(
      refused(ok, WITH(d.srcHost = nullptr), invalid_value, "CUDA_MEMCPY2D: srcHost is null"));
  EXPECT_TRUE(refused(ok, WITH(d.dstMemoryType = cuda::CU_MEMORYTYPE_UNIFIED), invalid_value,
                      "dstDevice is null"));
  EXPECT_TRUE(refused(ok, WITH(d.dstPitch = 3), invalid_pitch,
                      "dstPitch (3) is less than WidthInBytes (4)"));
  EXPECT_TRUE(refused(ok, WITH(d.srcXInBytes = 5), invalid_pitch,
                      "srcPitch (8) is less than srcXInBytes + WidthInBytes (5 + 4)"));
  EXPECT_TRUE(refused(ok, WITH(d.srcXInBytes = ~std::size_t{1}), overflow, "srcPitch 8"));
  EXPECT_TRUE(refused(ok, WITH(d.srcMemoryType = cuda::CUmemorytype{0}), invalid_value,
                      "srcMemoryType (0)"));
  EXPECT_TRUE(refused(ok, WITH(d.dstMemoryType = cuda::CUmemorytype{11}), invalid_value,
                      "dstMemoryType (11)"));
  EXPECT_TRUE(refused(ok, WITH(d.dstMemoryType = cuda::CU_MEMORYTYPE_DEVICE), not_supported,
                      "device memory"));
  EXPECT_TRUE(
      refused(ok, WITH(d.srcMemoryType = cuda::CU_MEMORYTYPE_ARRAY), not_supported, "an array"));
  EXPECT_TRUE(refused(ok, WITH(d.Height = huge), overflow, "9223372036854775808"));
  EXPECT_TRUE(refused(ok, WITH(d.dstY = huge), overflow, "dstPitch 8"));
  EXPECT_TRUE(refused(ok, WITH(d.dstY = ~std::size_t{0}), overflow, "18446744073709551615"));
  EXPECT_TRUE(refused(ok, WITH((d.srcPitch = 0, d.srcXInBytes = ~std::size_t{1})), overflow,
                      "18446744073709551614"));
}

TEST_F(DescriptorRules, Cuda3D) {
  const auto ok = valid<cuda::CUDA_MEMCPY3D>(1);
  EXPECT_TRUE(
      refused(ok, WITH(d.srcHeight = 1), invalid_pitch, "srcHeight (1) is less than Height (2)"));
  EXPECT_TRUE(refused(ok, WITH(d.dstY = 1), invalid_pitch, "dstY + Height (1 + 2)"));
  EXPECT_TRUE(refused(ok, WITH(d.srcLOD = 1), invalid_value, "srcLOD (1)"));
  EXPECT_TRUE(refused(ok, WITH(d.reserved1 = &d), invalid_value, "reserved1"));
  EXPECT_TRUE(refused(ok, WITH(d.Depth = huge), overflow, "CUDA_MEMCPY3D"));
  EXPECT_TRUE(refused(ok, WITH(d.srcZ = huge), overflow, "srcHeight 2"));
}

TEST_F(DescriptorRules, EachHipReleaseHasItsOwnMemoryTypeNumbers) {
  const auto as_is = [](auto&) {};
  EXPECT_TRUE(refused(valid<hip::hip_Memcpy2D>(0), as_is, invalid_value, "srcMemoryType (0)"));
  EXPECT_TRUE(refused(valid<hip::HIP_MEMCPY3D>(4), as_is, invalid_value, "srcMemoryType (4)"));
  EXPECT_TRUE(refused(valid<hip::HIP_MEMCPY3D>(10), as_is, not_supported, "an array"));
  EXPECT_TRUE(refused(valid<hip5::hip_Memcpy2D>(1), as_is, not_supported, "device memory"));
  EXPECT_TRUE(refused(valid<hip5::HIP_MEMCPY3D>(2), as_is, not_supported, "an array"));
  EXPECT_TRUE(refused(valid<hip5::HIP_MEMCPY3D>(11), as_is, invalid_value, "srcMemoryType (11)"));
}

TEST_F(DescriptorRules, HipLetsOffsetsRunPastThePitch) {
  auto descriptor = valid<hip::hip_Memcpy2D>(1);
  EXPECT_TRUE(refused(descriptor, WITH(d.srcPitch = 3), invalid_pitch, "srcPitch (3)"));
  descriptor.srcXInBytes = 6;
  descriptor.dstPitch = 4;
  copy(descriptor);
  EXPECT_THAT(std::span(to).first(9), ::testing::ElementsAre(7, 8, 9, 10, 15, 16, 17, 18, 0));
}

TEST_F(DescriptorRules, APitchOfZeroIsTheVendorsLeast) {
  const auto second_row_starts_with = [&](auto descriptor) {
    descriptor.srcPitch = 0;
    descriptor.srcXInBytes = 1;
    copy(descriptor);
    return to[8];
  };
  EXPECT_EQ(second_row_starts_with(valid<cuda::CUDA_MEMCPY2D>(1)), 7);
  EXPECT_EQ(second_row_starts_with(valid<hip::HIP_MEMCPY3D>(1)), 6);
  EXPECT_EQ(second_row_starts_with(valid<hip::hip_Memcpy2D>(1)), 7);
}

TEST_F(DescriptorRules, AnEmptyCopySucceedsBeforePointersAreChecked) {
  EXPECT_NO_THROW(copy(cuda::CUDA_MEMCPY2D{}));
  EXPECT_NO_THROW(copy(hip::HIP_MEMCPY3D{}));
  EXPECT_NO_THROW(copy(hip::hipMemcpy3DParms{}));
  auto op = hip_op(0);
  op.extent.depth = 0;
  EXPECT_NO_THROW(copy_batch(&op, 1));
  EXPECT_TRUE(refused_op<cuda::CUDA_MEMCPY3D_BATCH_OP>(WITH(d.extent.depth = 0), invalid_value,
                                                       "extent (4, 2, 0)"));
}

TEST_F(DescriptorRules, Hip3DParms) {
  const hip::hipMemcpy3DParms ok{nullptr,
                                 {},
                                 {from.data(), 8, 4, 2},
                                 nullptr,
                                 {},
                                 {to.data(), 8, 4, 2},
                                 {4, 2, 2},
                                 hip::hipMemcpyDefault};
  auto* const array = reinterpret_cast<hip::hipArray_t>(from.data());
  EXPECT_TRUE(refused(ok, WITH(d.kind = hip::hipMemcpyKind{5}), invalid_direction, "kind (5)"));
  EXPECT_TRUE(refused(ok, WITH(d.kind = hip::hipMemcpyHostToDevice), not_supported, "kind (1)"));
  EXPECT_TRUE(refused(ok, WITH(d.srcPtr.ptr = nullptr), invalid_value, "srcPtr.ptr is null"));
  EXPECT_TRUE(refused(ok, WITH(d.dstArray = array), invalid_value, "both set"));
  EXPECT_TRUE(refused(ok, WITH((d.dstArray = array, d.dstPtr = {})), not_supported, "dstArray"));
  EXPECT_TRUE(refused(ok, WITH(d.srcPtr.xsize = 9), invalid_pitch, "srcPtr.xsize (9)"));
  EXPECT_TRUE(refused(ok, WITH(d.dstPos.x = 5), invalid_pitch, "dstPos.x + extent.width (5 + 4)"));
  EXPECT_TRUE(refused(ok, WITH(d.dstPos.y = 1), invalid_pitch, "dstPtr.ysize (2)"));
  EXPECT_TRUE(refused(ok, WITH((d.dstPos.y = 1, d.dstPtr.ysize = 0)), invalid_pitch, "ysize is 0"));
}

TEST_F(DescriptorRules, BatchOpsNameTheEntryAndRunNone) {
  EXPECT_TRUE(refused_op(WITH(d.src.op.ptr.ptr = nullptr), invalid_value,
                         "hipMemcpy3DBatchOp: entry 1: src.op.ptr.ptr is null"));
  EXPECT_TRUE(refused_op(WITH(d.dst.op.ptr.rowLength = 3), invalid_pitch,
                         "dst.op.ptr.rowLength (3) is less than extent.width (4)"));
  EXPECT_TRUE(refused_op(WITH(d.src.op.ptr.layerHeight = 1), invalid_pitch, "layerHeight (1)"));
  EXPECT_TRUE(
      refused_op(WITH(d.src.type = hip::hipMemcpy3DOperandType{3}), invalid_value, "src.type (3)"));
  EXPECT_TRUE(
      refused_op(WITH(d.dst.type = hip::hipMemcpyOperandTypeArray), not_supported, "dst.type"));
  EXPECT_TRUE(refused_op(WITH(d.srcAccessOrder = {}), invalid_value, "srcAccessOrder (0)"));
  EXPECT_TRUE(refused_op(WITH(d.srcAccessOrder = hip::hipMemcpySrcAccessOrder{4}), invalid_value,
                         "srcAccessOrder (4)"));
  EXPECT_TRUE(refused_op(WITH(d.flags = 3), invalid_value, "unknown bits (0x2)"));
  EXPECT_TRUE(refused_op(WITH(d.flags = hip::hipMemcpyFlagExtOpSwap), not_supported, "swap"));
  EXPECT_TRUE(
      refused_op<cuda::CUDA_MEMCPY3D_BATCH_OP>(WITH(d.flags = 0x100), invalid_value, "0x100"));
  EXPECT_TRUE(refused_op(WITH(d.extent.depth = huge), overflow, "entry 1"));
  EXPECT_TRUE(refused_op(WITH(d.dst.op.ptr.ptr = &to[3]), overlap, "overlaps that of entry 0"));
  EXPECT_TRUE(refuses([] { copy_batch(static_cast<hip::hipMemcpy3DBatchOp*>(nullptr), 2); },
                      invalid_value, "null, but count is 2"));
}

TEST_F(DescriptorRules, OneDimensionalBatches) {
  std::array<void*, 2> dsts{to.data(), &to[8]};
  std::array<const void*, 2> srcs{from.data(), nullptr};
  std::array<std::size_t, 2> sizes{8, 8};
  const auto run = [&] { copy_batch(dsts.data(), srcs.data(), sizes.data(), 2); };
  EXPECT_TRUE(untouched(refuses(run, invalid_value, "entry 1: srcs[entry] is null", 1)));
  srcs[1] = &from[8];
  sizes[1] = huge;
  EXPECT_TRUE(untouched(refuses(run, overflow, "9223372036854775808", 1)));
  sizes = {9, 8};
  EXPECT_TRUE(untouched(refuses(run, overlap, "overlaps that of entry 0 (9 bytes", 1)));
  EXPECT_TRUE(refuses([&] { copy_batch(dsts.data(), srcs.data(), nullptr, 2); }, invalid_value,
                      "sizes is null"));
  EXPECT_TRUE(refuses([&] { copy_batch(dsts.data(), srcs.data(), sizes.data(), huge); },
                      invalid_value, "more than a batch holds (268435456)"));
}

}  // namespace
}  // namespace pitchwise::testing
