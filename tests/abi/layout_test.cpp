#include <pitchwise/pitchwise.hpp>

#include "abi/layouts.hpp"

namespace pitchwise::testing {
namespace {

using namespace vendor;

static_assert(!Descriptor<int> && !Descriptor<Copy> && !Descriptor<hip::hipExtent>);

TEST(Layouts, Cuda) {
  expect_2d_layout<cuda::CUDA_MEMCPY2D>();
  EXPECT_EQ(offsets_3d<cuda::CUDA_MEMCPY3D>(), cuda_3d_offsets());
  expect_batch_op_layout<cuda::CUDA_MEMCPY3D_BATCH_OP>();
  EXPECT_EQ(memory_type_numbers<cuda::CUmemorytype>(), (std::vector{1, 2, 3, 4}));
}

TEST(Layouts, Hip) {
  expect_2d_layout<hip::hip_Memcpy2D>();
  EXPECT_EQ(offsets_3d<hip::HIP_MEMCPY3D>(), hip_3d_offsets());
  expect_parms_layout<hip::hipMemcpy3DParms>();
  expect_batch_op_layout<hip::hipMemcpy3DBatchOp>();
  EXPECT_EQ(memory_type_numbers<hip::hipMemoryType>(), (std::vector{1, 2, 10, 11}));
}

TEST(Layouts, Rocm5) {
  expect_2d_layout<hip5::hip_Memcpy2D>();
  EXPECT_EQ(offsets_3d<hip5::HIP_MEMCPY3D>(), hip5_3d_offsets());
  EXPECT_EQ(memory_type_numbers<hip5::hipMemoryType>(), (std::vector{0, 1, 2, 3}));
}

}  // namespace
}  // namespace pitchwise::testing
