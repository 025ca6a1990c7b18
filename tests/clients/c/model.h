// What a copy should leave behind, worked out one byte at a time.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define OK(call) expect_success(#call, (int)(call))

// Where a box lies in a pitched buffer. `pitch` and `x` are in bytes.
typedef struct {
  unsigned pitch, height, x, y, z;
} Place;

typedef struct {
  unsigned width, height, depth;
} Extent;

static inline void expect_success(const char* call, int status) {
  if (status == 0) return;
  fprintf(stderr, "%s gave %d\n", call, status);
  exit(1);
}

static inline void fill_with_noise(uint8_t* bytes, size_t size, uint32_t state) {
  for (size_t i = 0; i < size; ++i) {
    state = state * 1664525U + 1013904223U;
    bytes[i] = (uint8_t)(state >> 24);
  }
}

static inline size_t offset_in(Place place, size_t x, size_t y, size_t z) {
  return ((place.z + z) * place.height + place.y + y) * place.pitch + place.x + x;
}

static inline void copy_box(uint8_t* dst, Place to, const uint8_t* src, Place from, Extent extent) {
  for (size_t z = 0; z < extent.depth; ++z) {
    for (size_t y = 0; y < extent.height; ++y) {
      for (size_t x = 0; x < extent.width; ++x) {
        dst[offset_in(to, x, y, z)] = src[offset_in(from, x, y, z)];
      }
    }
  }
}

static inline void expect_same(const char* what, const uint8_t* got, const uint8_t* wanted,
                               size_t size) {
  for (size_t i = 0; i < size; ++i) {
    if (got[i] == wanted[i]) continue;
    fprintf(stderr, "%s: byte %zu is %d, not %d\n", what, i, got[i], wanted[i]);
    exit(1);
  }
  printf("  ok: %s\n", what);
}

// CUDA_MEMCPY3D and HIP_MEMCPY3D name these fields alike.
#define GEOMETRY(to, from, extent)                                                       \
  .srcXInBytes = (from).x, .srcY = (from).y, .srcZ = (from).z, .srcPitch = (from).pitch, \
  .srcHeight = (from).height, .dstXInBytes = (to).x, .dstY = (to).y, .dstZ = (to).z,     \
  .dstPitch = (to).pitch, .dstHeight = (to).height, .WidthInBytes = (extent).width,      \
  .Height = (extent).height, .Depth = (extent).depth
