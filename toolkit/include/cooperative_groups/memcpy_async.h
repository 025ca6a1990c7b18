/* Copies that a group makes together. Each thread has done its share when the call returns. */
#pragma once

#include <cooperative_groups.h>

#ifdef PITCHWISE_HAS_DEVICE_CODE
namespace cooperative_groups {

template <class Group, class T, class Size>
PITCHWISE_DEVICE void memcpy_async(const Group& group, T* dst, const T* src, const Size& bytes) {
  for (size_t at = group.thread_rank(); at < (size_t)bytes; at += group.size()) {
    ((char*)dst)[at] = ((const char*)src)[at];
  }
}

/* These sizes count elements. */
template <class Group, class T>
PITCHWISE_DEVICE void memcpy_async(const Group& group, T* dst, size_t dst_count, const T* src,
                                   size_t src_count) {
  memcpy_async(group, dst, src, min(dst_count, src_count) * sizeof(T));
}

template <class Group>
PITCHWISE_DEVICE void wait(const Group& group) {
  group.sync();
}

template <unsigned Pending, class Group>
PITCHWISE_DEVICE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
#endif
