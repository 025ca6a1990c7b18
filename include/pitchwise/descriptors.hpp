// Copies described by CUDA's and HIP's structs. Pass the struct from the vendor's header or from
// <pitchwise/vendor.hpp>: its members tell which one it is, and which release it comes from.
// Operands must be host memory. The rules of <pitchwise/copy.hpp> and <pitchwise/batch.hpp> hold.
#pragma once

#include <concepts>
#include <cstddef>
#include <pitchwise/export.hpp>
#include <type_traits>

namespace pitchwise {
namespace detail {

enum class Layout {
  none,
  cuda_2d,
  cuda_3d,
  cuda_batch_op,
  hip_2d,
  hip_3d,
  hip_3d_parms,
  hip_batch_op,
  hip5_2d,
  hip5_3d,
};

/// For the structs that have a memory type on each side.
template <class T>
consteval Layout driver_layout_of() {
  using MemoryType = decltype(T::srcMemoryType);
  constexpr bool is_2d = sizeof(T) == 128 && !requires { T::Depth; };
  if constexpr (requires { MemoryType::CU_MEMORYTYPE_HOST; }) {
    // CUDA_MEMCPY3D_PEER has this size too, with contexts in place of the reserved fields.
    constexpr bool is_3d = sizeof(T) == 200 && requires { T::reserved0; };
    if (is_2d || is_3d) return is_2d ? Layout::cuda_2d : Layout::cuda_3d;
  } else if constexpr (requires { MemoryType::hipMemoryTypeHost; }) {
    constexpr bool rocm5 = static_cast<int>(MemoryType::hipMemoryTypeHost) == 0;
    if (is_2d) return rocm5 ? Layout::hip5_2d : Layout::hip_2d;
    if (sizeof(T) == (rocm5 ? 128 : 184)) return rocm5 ? Layout::hip5_3d : Layout::hip_3d;
  }
  return Layout::none;
}

template <class T>
consteval Layout layout_of() {
  if constexpr (requires { T::srcMemoryType, T::WidthInBytes; }) {
    return driver_layout_of<T>();
  } else if constexpr (requires { T::srcPtr, decltype(T::kind)::hipMemcpyDefault; }) {
    return sizeof(T) == 160 ? Layout::hip_3d_parms : Layout::none;
  } else if constexpr (requires { T::extent, T::srcAccessOrder; } && sizeof(T) == 112) {
    using Order = decltype(T::srcAccessOrder);
    if (requires { Order::CU_MEMCPY_SRC_ACCESS_ORDER_ANY; }) return Layout::cuda_batch_op;
    if (requires { Order::hipMemcpySrcAccessOrderAny; }) return Layout::hip_batch_op;
  }
  return Layout::none;
}

PITCHWISE_API void copy_descriptor(Layout layout, const void* descriptor);
PITCHWISE_API void copy_descriptors(Layout layout, const void* descriptors, std::size_t count);
PITCHWISE_API void copy_spans(const void* dsts, const void* srcs, const std::size_t* sizes,
                              std::size_t count);

/// A pointer, or a CUdeviceptr.
template <class T>
concept Address = (std::is_pointer_v<T> || std::unsigned_integral<T>) && sizeof(T) == sizeof(void*);

}  // namespace detail

/// CUDA_MEMCPY2D, CUDA_MEMCPY3D, CUDA_MEMCPY3D_BATCH_OP, hip_Memcpy2D, HIP_MEMCPY3D,
/// hipMemcpy3DParms or hipMemcpy3DBatchOp.
template <class T>
concept Descriptor = std::is_class_v<T> && detail::layout_of<T>() != detail::Layout::none;

/// Runs one descriptor.
template <Descriptor T>
void copy(const T& descriptor) {
  detail::copy_descriptor(detail::layout_of<T>(), &descriptor);
}

/// Runs `count` descriptors as one batch, like cuMemcpy3DBatchAsync and hipMemcpy3DBatchAsync.
template <Descriptor T>
void copy_batch(const T* descriptors, std::size_t count) {
  detail::copy_descriptors(detail::layout_of<T>(), descriptors, count);
}

/// Copies sizes[i] bytes from srcs[i] to dsts[i] as one batch, like cuMemcpyBatchAsync and
/// hipMemcpyBatchAsync.
template <detail::Address Dst, detail::Address Src>
void copy_batch(const Dst* dsts, const Src* srcs, const std::size_t* sizes, std::size_t count) {
  static_assert(!std::is_const_v<std::remove_pointer_t<Dst>>, "dsts must not point to const");
  detail::copy_spans(static_cast<const void*>(dsts), static_cast<const void*>(srcs), sizes, count);
}

}  // namespace pitchwise
