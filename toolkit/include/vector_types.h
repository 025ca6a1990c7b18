/* char1 to double4, their make_ functions, and dim3. */
#pragma once

#include <host_defines.h>

/* Vectors of two and four are aligned to their size, up to 16 bytes. */
#define PITCHWISE_VECTORS(name, T)                                                       \
  typedef struct name##1 { T x; }                                                        \
  name##1;                                                                               \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; }                            \
  name##2;                                                                               \
  typedef struct name##3 { T x, y, z; }                                                  \
  name##3;                                                                               \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } \
  name##4;                                                                               \
  PITCHWISE_ANYWHERE name##1 make_##name##1(T x) {                                       \
    name##1 made = {x};                                                                  \
    return made;                                                                         \
  }                                                                                      \
  PITCHWISE_ANYWHERE name##2 make_##name##2(T x, T y) {                                  \
    name##2 made = {x, y};                                                               \
    return made;                                                                         \
  }                                                                                      \
  PITCHWISE_ANYWHERE name##3 make_##name##3(T x, T y, T z) {                             \
    name##3 made = {x, y, z};                                                            \
    return made;                                                                         \
  }                                                                                      \
  PITCHWISE_ANYWHERE name##4 make_##name##4(T x, T y, T z, T w) {                        \
    name##4 made = {x, y, z, w};                                                         \
    return made;                                                                         \
  }

PITCHWISE_VECTORS(char, signed char)
PITCHWISE_VECTORS(uchar, unsigned char)
PITCHWISE_VECTORS(short, short)
PITCHWISE_VECTORS(ushort, unsigned short)
PITCHWISE_VECTORS(int, int)
PITCHWISE_VECTORS(uint, unsigned)
PITCHWISE_VECTORS(long, long)
PITCHWISE_VECTORS(ulong, unsigned long)
PITCHWISE_VECTORS(longlong, long long)
PITCHWISE_VECTORS(ulonglong, unsigned long long)
PITCHWISE_VECTORS(float, float)
PITCHWISE_VECTORS(double, double)
#undef PITCHWISE_VECTORS

#include <pitchwise_toolkit/dim3.h>
