// The programs here stop at the first thing that is wrong.
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(condition)                                                   \
  do {                                                                      \
    if (!(condition)) {                                                     \
      std::printf("%s:%d: not true: %s\n", __FILE__, __LINE__, #condition); \
      std::exit(1);                                                         \
    }                                                                       \
  } while (false)
#define OK(call) EXPECT((call) == 0)

#ifndef __HIPCC__
// Zeroed memory that the host and the device share.
template <class T>
T* managed(size_t count) {
  T* pointer = nullptr;
  OK(cudaMallocManaged(&pointer, count * sizeof(T)));
  for (size_t i = 0; i < count; ++i) pointer[i] = T();
  return pointer;
}

inline void finish() {
  OK(cudaGetLastError());
  OK(cudaDeviceSynchronize());
}
#endif
