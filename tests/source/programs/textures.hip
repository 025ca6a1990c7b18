// A surface fills an array, and a texture filters it.
#include <hip/hip_runtime.h>

#include "expect.cuh"

__global__ void fill(hipSurfaceObject_t surface) {
  surf2Dwrite(make_float2(threadIdx.x, 10.0f * threadIdx.y), surface, threadIdx.x * sizeof(float2),
              threadIdx.y);
}

__global__ void sample(float2* out, hipTextureObject_t texture) {
  *out = tex2D<float2>(texture, 1.75f, 3.0f);
}

int main() {
  const hipChannelFormatDesc format = hipCreateChannelDesc<float2>();
  hipResourceDesc resource = {};
  OK(hipMallocArray(&resource.res.array.array, &format, 4, 4, hipArraySurfaceLoadStore));
  hipTextureDesc mode = {};
  mode.filterMode = hipFilterModeLinear;
  hipSurfaceObject_t surface;
  hipTextureObject_t texture;
  OK(hipCreateSurfaceObject(&surface, &resource));
  OK(hipCreateTextureObject(&texture, &resource, &mode, nullptr));
  float2* out;
  OK(hipMallocManaged(&out, sizeof(float2)));
  fill<<<1, dim3(5, 5)>>>(surface);
  sample<<<1, 1>>>(out, texture);
  OK(hipDeviceSynchronize());
  EXPECT(out->x == 1.25f && out->y == 25);

  hipTextureDesc told;
  OK(hipGetTextureObjectTextureDesc(&told, texture));
  EXPECT(told.filterMode == hipFilterModeLinear && told.readMode == hipReadModeElementType);
  OK(hipDestroySurfaceObject(surface));
  OK(hipDestroyTextureObject(texture));
  OK(hipFreeArray(resource.res.array.array));
  OK(hipFree(out));
}
