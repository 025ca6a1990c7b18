// The vendors' layouts as numbers. Both our declarations and their real headers must match them.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

namespace pitchwise::testing {

using Offsets = std::vector<std::size_t>;

#define AT(field) offsetof(T, field)

template <class T>
void expect_2d_layout() {
  EXPECT_EQ(sizeof(T), 128U);
  EXPECT_EQ((Offsets{AT(srcXInBytes), AT(srcY), AT(srcMemoryType), AT(srcHost), AT(srcDevice),
                     AT(srcArray), AT(srcPitch), AT(dstXInBytes), AT(dstY), AT(dstMemoryType),
                     AT(dstHost), AT(dstDevice), AT(dstArray), AT(dstPitch), AT(WidthInBytes),
                     AT(Height)}),
            (Offsets{0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120}));
}

/// The source's fields, the destination's, the extent, and last the size.
template <class T>
Offsets offsets_3d() {
  return {AT(srcXInBytes),  AT(srcY),      AT(srcZ),     AT(srcLOD),   AT(srcMemoryType),
          AT(srcHost),      AT(srcDevice), AT(srcArray), AT(srcPitch), AT(srcHeight),
          AT(dstXInBytes),  AT(dstY),      AT(dstZ),     AT(dstLOD),   AT(dstMemoryType),
          AT(dstHost),      AT(dstDevice), AT(dstArray), AT(dstPitch), AT(dstHeight),
          AT(WidthInBytes), AT(Height),    AT(Depth),    sizeof(T)};
}

inline Offsets cuda_3d_offsets() {
  return {0,   8,   16,  24,  32,  40,  48,  56,  72,  80,  88,  96,
          104, 112, 120, 128, 136, 144, 160, 168, 176, 184, 192, 200};
}
inline Offsets hip_3d_offsets() {
  return {0,  8,   16,  24,  32,  40,  48,  56,  64,  72,  80,  88,
          96, 104, 112, 120, 128, 136, 144, 152, 160, 168, 176, 184};
}
inline Offsets hip5_3d_offsets() {
  return {0,  4,  8,  12, 16, 24, 32,  40,  48,  52,  56,  60,
          64, 68, 72, 80, 88, 96, 104, 108, 112, 116, 120, 128};
}

template <class T>
void expect_parms_layout() {
  EXPECT_EQ((Offsets{AT(srcArray), AT(srcPos.x), AT(srcPos.y), AT(srcPos.z), AT(srcPtr.ptr),
                     AT(srcPtr.pitch), AT(srcPtr.xsize), AT(srcPtr.ysize), AT(dstArray), AT(dstPos),
                     AT(dstPtr), AT(extent.width), AT(extent.height), AT(extent.depth), AT(kind),
                     sizeof(T)}),
            (Offsets{0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 96, 128, 136, 144, 152, 160}));
}

template <class T>
void expect_batch_op_layout() {
  EXPECT_EQ(
      (Offsets{AT(src.type), AT(src.op.ptr.ptr), AT(src.op.ptr.rowLength),
               AT(src.op.ptr.layerHeight), AT(src.op.ptr.locHint), AT(src.op.array.array),
               AT(src.op.array.offset.x), AT(src.op.array.offset.z), AT(dst), AT(extent.width),
               AT(extent.height), AT(extent.depth), AT(srcAccessOrder), AT(flags), sizeof(T)}),
      (Offsets{0, 8, 16, 24, 32, 8, 16, 32, 40, 80, 88, 96, 104, 108, 112}));
}

#undef AT

/// Host, device, array, unified.
template <class Type>
std::vector<int> memory_type_numbers() {
  if constexpr (requires { Type::CU_MEMORYTYPE_HOST; }) {
    return {Type::CU_MEMORYTYPE_HOST, Type::CU_MEMORYTYPE_DEVICE, Type::CU_MEMORYTYPE_ARRAY,
            Type::CU_MEMORYTYPE_UNIFIED};
  } else {
    return {Type::hipMemoryTypeHost, Type::hipMemoryTypeDevice, Type::hipMemoryTypeArray,
            Type::hipMemoryTypeUnified};
  }
}

}  // namespace pitchwise::testing
