// The C API of release 0.1.0, from a program without NVIDIA's header. Start it with `pitchwise
// run`.
#define PITCHWISE_WITHOUT_CUDA_H
#include <pitchwise/cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long Address;

struct End2D {
  size_t x, y;
  unsigned type;
  const void* host;
  Address device;
  void* array;
  size_t pitch;
};
struct CUDA_MEMCPY2D_st {
  struct End2D src, dst;
  size_t width, height;
};

struct End3D {
  size_t x, y, z, level;
  unsigned type;
  const void* host;
  Address device;
  void *array, *reserved;
  size_t pitch, height;
};
struct CUDA_MEMCPY3D_st {
  struct End3D src, dst;
  size_t width, height, depth;
};

struct Operand {
  unsigned type;
  Address pointer;
  size_t row_length, layer_height;
  int hint[2];
};
struct CUDA_MEMCPY3D_BATCH_OP_st {
  struct Operand src, dst;
  size_t width, height, depth;
  unsigned order, flags;
};

struct CUmemcpyAttributes_st {
  unsigned order;
  int hints[4];
  unsigned flags;
};

enum { pointer_operand = 1, stream_order = 1, invalid_value = 1, unified_memory = 4 };

int cuInit(unsigned flags);
int cuDevicePrimaryCtxRetain(void** context, int device);
int cuCtxSetCurrent(void* context);
int cuMemAllocHost_v2(void** memory, size_t size);
int cuStreamCreate(struct CUstream_st** stream, unsigned flags);
int cuStreamSynchronize(struct CUstream_st* stream);

static struct CUstream_st* stream;
static char* memory;

static void expect(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "failed: %s; the last error is \"%s\"\n", what, pitchwise_last_error());
  exit(1);
}

// Each call gathers the first column of the 2 x 2 matrix "abcd".
static void expect_column(pitchwise_CUresult result, const char* call) {
  expect(result == 0 && cuStreamSynchronize(stream) == 0, call);
  expect(memcmp(memory + 4, "ac", 2) == 0, call);
  memset(memory + 4, 0, 2);
}

int main(void) {
  void* context = NULL;
  expect(cuInit(0) == 0 && cuDevicePrimaryCtxRetain(&context, 0) == 0 &&
             cuCtxSetCurrent(context) == 0 && cuStreamCreate(&stream, 1) == 0 &&
             cuMemAllocHost_v2((void**)&memory, 8) == 0,
         "set-up");
  memcpy(memory, "abcd..", 7);
  const Address from = (Address)memory;
  const Address to = from + 4;

  const pitchwise_CUDA_MEMCPY2D plane = {{.type = unified_memory, .device = from, .pitch = 2},
                                         {.type = unified_memory, .device = to, .pitch = 1},
                                         1,
                                         2};
  expect_column(pitchwise_cuMemcpy2DAsync(&plane, stream), "2D");

  const pitchwise_CUDA_MEMCPY3D volume = {
      {.type = unified_memory, .device = from, .pitch = 2, .height = 1},
      {.type = unified_memory, .device = to, .pitch = 1, .height = 1},
      1,
      1,
      2};
  expect_column(pitchwise_cuMemcpy3DAsync(&volume, stream), "3D");

  const pitchwise_CUDA_MEMCPY3D_BATCH_OP entry = {
      {.type = pointer_operand, .pointer = from, .row_length = 2},
      {.type = pointer_operand, .pointer = to, .row_length = 1},
      1,
      2,
      1,
      stream_order,
      0};
  expect_column(pitchwise_cuMemcpy3DBatchAsync(1, &entry, 0, stream), "3D batch");

  const Address dsts[] = {to, to + 1};
  const Address srcs[] = {from, from + 2};
  const size_t sizes[] = {1, 1};
  const size_t first = 0;
  const pitchwise_CUmemcpyAttributes attributes = {.order = stream_order};
  expect_column(pitchwise_cuMemcpyBatchAsync(dsts, srcs, sizes, 2, &attributes, &first, 1, stream),
                "batch");

  expect(pitchwise_cuMemcpy2DAsync(NULL, stream) == invalid_value, "a refusal");
  expect(*pitchwise_last_error() != '\0', "the reason for a refusal");
  return 0;
}
