// CUB's batched copy behind a C function, so that nvcc has nothing of Pitchwise's to compile:
//   nvcc -O3 -arch=native -shared -Xcompiler -fPIC batched_copy.cu -o libbatched_copy.so
#include <cub/device/device_memcpy.cuh>

/// The arrays are on the device. With no `scratch` it only sets the size that this must have.
/// Returns a cudaError_t.
extern "C" int batched_copy(void* scratch, size_t* scratch_size, const void* const* srcs,
                            void* const* dsts, const unsigned* sizes, unsigned count,
                            cudaStream_t stream) {
  return cub::DeviceMemcpy::Batched(scratch, *scratch_size, srcs, dsts, sizes, count, stream);
}
