// Our headers beside the vendors' real ones, whose structs are passed with no cast.
#ifdef HAVE_CUDA_HEADERS
#include <cuda.h>
#endif
#ifdef HAVE_HIP_HEADERS
#define __HIP_PLATFORM_AMD__  // NOLINT(bugprone-reserved-identifier): HIP's own switch
#include <hip/hip_runtime_api.h>
#endif

#include <pitchwise/cuda.h>

#include <pitchwise/pitchwise.hpp>

#include "layouts.hpp"

using namespace pitchwise;  // as a user might: no name of ours may clash with a vendor's
using namespace pitchwise::testing;

namespace {

// The middle two columns of "abcd" over "efgh".
template <class T, class MemoryType>
[[maybe_unused]] std::string cut_by(MemoryType host) {
  std::string result(4, '.');
  T descriptor{};
  descriptor.srcMemoryType = descriptor.dstMemoryType = host;
  descriptor.srcHost = "abcdefgh";
  descriptor.srcXInBytes = 1;
  descriptor.srcPitch = 4;
  descriptor.dstHost = result.data();
  descriptor.dstPitch = descriptor.WidthInBytes = descriptor.Height = 2;
  if constexpr (requires { descriptor.Depth; }) descriptor.Depth = 1;
  copy(descriptor);
  return result;
}

TEST(VendorHeaders, Cuda) {
#ifdef HAVE_CUDA_HEADERS
  static_assert(!Descriptor<CUDA_MEMCPY3D_PEER>);
  expect_2d_layout<CUDA_MEMCPY2D>();
  EXPECT_EQ(offsets_3d<CUDA_MEMCPY3D>(), cuda_3d_offsets());
  expect_batch_op_layout<CUDA_MEMCPY3D_BATCH_OP>();
  EXPECT_EQ(memory_type_numbers<CUmemorytype>(), memory_type_numbers<vendor::cuda::CUmemorytype>());
  EXPECT_EQ(cut_by<CUDA_MEMCPY2D>(CU_MEMORYTYPE_HOST), "bcfg");
  EXPECT_EQ(cut_by<CUDA_MEMCPY3D>(CU_MEMORYTYPE_HOST), "bcfg");

  std::string text = "abcd....";
  const auto from = reinterpret_cast<CUdeviceptr>(text.data());
  const CUdeviceptr to = from + 6;
  CUDA_MEMCPY3D_BATCH_OP op{};
  op.src.type = op.dst.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
  op.src.op.ptr.ptr = from;
  op.src.op.ptr.rowLength = 3;
  op.dst.op.ptr.ptr = from + 4;
  op.extent = {1, 2, 1};
  op.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_ANY;
  op.flags = CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE;
  copy_batch(&op, 1);
  const std::size_t size = 2;
  copy_batch(&to, &from, &size, 1);
  EXPECT_EQ(text, "abcdadab");
#else
  GTEST_SKIP() << "cuda.h is missing; scripts/vendor-headers fetches it";
#endif
}

TEST(VendorHeaders, TheCCallsTakeAndReturnCudasOwnTypes) {
#ifdef HAVE_CUDA_HEADERS
  const auto takes = []<class Ours, class... Parameters>(Ours*, CUresult (**)(Parameters...)) {
    return std::is_invocable_r_v<CUresult, Ours, Parameters...>;
  };
#define TAKES_THE_SAME(name) takes(pitchwise_##name, static_cast<decltype(&(name))*>(nullptr))
  EXPECT_TRUE(TAKES_THE_SAME(cuMemcpy2DAsync));
  EXPECT_TRUE(TAKES_THE_SAME(cuMemcpy3DAsync));
  EXPECT_TRUE(TAKES_THE_SAME(cuMemcpyBatchAsync));
  EXPECT_TRUE(TAKES_THE_SAME(cuMemcpy3DBatchAsync));
#undef TAKES_THE_SAME

  setenv("PITCHWISE_CUDA_DRIVER", "/nowhere/libcuda.so.1", 1);
  const CUDA_MEMCPY2D descriptor{};
  EXPECT_EQ(pitchwise_cuMemcpy2DAsync(&descriptor, CU_STREAM_PER_THREAD),
            CUDA_ERROR_NOT_INITIALIZED);
  EXPECT_NE(std::string(pitchwise_last_error()).find("driver cannot be loaded"), std::string::npos);
#else
  GTEST_SKIP() << "cuda.h is missing; scripts/vendor-headers fetches it";
#endif
}

TEST(VendorHeaders, Hip) {
#ifdef HAVE_HIP_HEADERS
  constexpr bool rocm5 = HIP_VERSION_MAJOR == 5;
  using OurMemoryType =
      std::conditional_t<rocm5, vendor::hip5::hipMemoryType, vendor::hip::hipMemoryType>;
  expect_2d_layout<hip_Memcpy2D>();
  EXPECT_EQ(offsets_3d<HIP_MEMCPY3D>(), rocm5 ? hip5_3d_offsets() : hip_3d_offsets());
  expect_parms_layout<hipMemcpy3DParms>();
  EXPECT_EQ(memory_type_numbers<hipMemoryType>(), memory_type_numbers<OurMemoryType>());
  EXPECT_EQ(cut_by<hip_Memcpy2D>(hipMemoryTypeHost), "bcfg");
  EXPECT_EQ(cut_by<HIP_MEMCPY3D>(hipMemoryTypeHost), "bcfg");

  std::string text = "abcd..";
  hipMemcpy3DParms parms{};
  parms.srcPtr = make_hipPitchedPtr(text.data(), 2, 2, 2);
  parms.srcPos = make_hipPos(1, 0, 0);
  parms.dstPtr = make_hipPitchedPtr(&text[4], 1, 1, 2);
  parms.extent = make_hipExtent(1, 2, 1);
  parms.kind = hipMemcpyDefault;
  copy(parms);
  EXPECT_EQ(text, "abcdbd");

#if HIP_VERSION_MAJOR >= 7
  expect_batch_op_layout<hipMemcpy3DBatchOp>();
  hipMemcpy3DBatchOp op{};
  op.src.type = op.dst.type = hipMemcpyOperandTypePointer;
  op.src.op.ptr.ptr = text.data();
  op.src.op.ptr.rowLength = 2;
  op.dst.op.ptr.ptr = &text[4];
  op.extent = make_hipExtent(1, 2, 1);
  op.srcAccessOrder = hipMemcpySrcAccessOrderDuringApiCall;
  copy_batch(&op, 1);
  EXPECT_EQ(text, "abcdac");
#endif
#else
  GTEST_SKIP() << "this release of HIP's headers is missing; scripts/vendor-headers fetches it";
#endif
}

}  // namespace
