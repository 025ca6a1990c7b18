// Built against NVIDIA's cuda.h: a box goes through a 3D array, behind a wait that the host ends.
#include <cuda.h>

#include "model.h"

enum { size = 256 * 19 * 8 };
static uint8_t source[size], wanted[size], got[size];

int main(void) {
  const Place from = {131, 23, 5, 2, 1};
  const Place inside = {0, 0, 8, 1, 3};
  const Place to = {256, 19, 11, 3, 2};
  const Extent extent = {116, 13, 4};
  fill_with_noise(source, size, 1);
  fill_with_noise(wanted, size, 2);

  CUdevice device;
  CUcontext context;
  OK(cuInit(0));
  OK(cuDeviceGet(&device, 0));
  OK(cuCtxCreate(&context, NULL, 0, device));

  const CUDA_ARRAY3D_DESCRIPTOR shape = {.Width = 40,
                                         .Height = 16,
                                         .Depth = 8,
                                         .Format = CU_AD_FORMAT_UNSIGNED_INT16,
                                         .NumChannels = 2};
  CUarray array;
  CUdeviceptr target;
  OK(cuArray3DCreate(&array, &shape));
  OK(cuMemAlloc(&target, size));
  OK(cuMemcpyHtoD(target, wanted, size));
  const CUDA_MEMCPY3D in = {GEOMETRY(inside, from, extent), .srcMemoryType = CU_MEMORYTYPE_HOST,
                            .srcHost = source, .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                            .dstArray = array};
  OK(cuMemcpy3D(&in));
  OK(cuCtxSynchronize());

  uint32_t* gate;
  CUdeviceptr gate_on_device;
  CUstream stream;
  OK(cuMemHostAlloc((void**)&gate, sizeof(*gate), CU_MEMHOSTALLOC_DEVICEMAP));
  OK(cuMemHostGetDevicePointer(&gate_on_device, gate, 0));
  *gate = 0;
  OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  OK(cuStreamWaitValue32(stream, gate_on_device, 1, CU_STREAM_WAIT_VALUE_EQ));
  const CUDA_MEMCPY3D out = {GEOMETRY(to, inside, extent), .srcMemoryType = CU_MEMORYTYPE_ARRAY,
                             .srcArray = array, .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                             .dstDevice = target};
  OK(cuMemcpy3DAsync(&out, stream));
  OK(cuMemcpyDtoH(got, target, size));
  expect_same("a copy behind a wait has not run", got, wanted, size);

  __atomic_store_n(gate, 1, __ATOMIC_RELEASE);
  OK(cuStreamSynchronize(stream));
  OK(cuMemcpyDtoH(got, target, size));
  copy_box(wanted, to, source, from, extent);
  expect_same("CUDA_MEMCPY3D through an array", got, wanted, size);
  OK(cuCtxDestroy(context));
}
