// Built against ROCm 5.2's headers and linked against AMD's own library, version tags and all.
#include <hip/hip_runtime_api.h>

#include "model.h"

enum { size = 256 * 19 * 8 };
static uint8_t source[size], wanted[size], got[size];

int main(void) {
  const Place from = {131, 23, 5, 2, 1};
  const Place to = {256, 19, 11, 3, 2};
  const Extent extent = {117, 13, 4};
  fill_with_noise(source, size, 1);
  fill_with_noise(wanted, size, 2);

  void* target;
  OK(hipMalloc(&target, size));
  OK(hipMemcpy(target, wanted, size, hipMemcpyHostToDevice));
  const HIP_MEMCPY3D in = {GEOMETRY(to, from, extent), .srcMemoryType = hipMemoryTypeHost,
                           .srcHost = source, .dstMemoryType = hipMemoryTypeDevice,
                           .dstDevice = target};
  OK(hipDrvMemcpy3D(&in));
  OK(hipMemcpy(got, target, size, hipMemcpyDeviceToHost));
  copy_box(wanted, to, source, from, extent);
  expect_same("32-bit HIP_MEMCPY3D", got, wanted, size);

  const hipMemcpy3DParms out = {.srcPos = {to.x, to.y, to.z},
                                .srcPtr = {target, to.pitch, to.pitch, to.height},
                                .dstPos = {from.x, from.y, from.z},
                                .dstPtr = {got, from.pitch, from.pitch, from.height},
                                .extent = {extent.width, extent.height, extent.depth},
                                .kind = hipMemcpyDeviceToHost};
  fill_with_noise(got, size, 3);
  fill_with_noise(wanted, size, 3);
  OK(hipMemcpy3D(&out));
  copy_box(wanted, from, source, from, extent);
  expect_same("hipMemcpy3DParms", got, wanted, size);
  OK(hipFree(target));
}
