/* What clang turns <<<...>>> and a file's registration into. It takes the device's pass for CUDA
   and the host's for HIP, whatever the source is. */
#pragma once

#ifdef PITCHWISE_HIP_SOURCE
#define PITCHWISE_LAUNCH_CALL(name) \
  hipError_t name(const void*, dim3, dim3, void**, size_t, hipStream_t)
#else
#define PITCHWISE_LAUNCH_CALL(name) \
  cudaError_t name(const void*, dim3, dim3, void**, size_t, cudaStream_t)
#endif

extern "C" {
#ifdef __CUDA_ARCH__
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                     void* stream = 0);
#else
unsigned __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                    void* stream = 0);
PITCHWISE_LAUNCH_CALL(hipLaunchKernel);
PITCHWISE_LAUNCH_CALL(hipLaunchKernel_spt);
#endif
}
#undef PITCHWISE_LAUNCH_CALL

#ifndef PITCHWISE_HIP_SOURCE
/* Thrust 1.x names these. They launch from a kernel, so a kernel that calls one is refused. */
extern "C" __device__ void* cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" __device__ cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid,
                                                   dim3 block, unsigned shared_bytes,
                                                   cudaStream_t stream);
#endif

#ifdef PITCHWISE_SHOWS_HASH
/* `pitchwise cc` reads in this kernel's name the hash that clang gives the file. */
static __global__ __attribute__((used)) void __pitchwise_file() {}
#endif

#ifndef __CUDA_ARCH__
#ifndef PITCHWISE_HIP_SOURCE
__asm__(
    ".set hipLaunchKernel, cudaLaunchKernel;"
    ".set hipLaunchKernel_spt, cudaLaunchKernel_ptsz;"
    ".set __hipRegisterManagedVar, __cudaRegisterManagedPointer;"
    ".set __hipPushCallConfiguration, __cudaPushCallConfiguration;"
    ".set __hipPopCallConfiguration, __cudaPopCallConfiguration;"
    ".set __hipRegisterFatBinary, __cudaRegisterFatBinary;"
    ".set __hipRegisterFunction, __cudaRegisterFunction;"
    ".set __hipRegisterVar, __cudaRegisterVar;"
    ".set __hipUnregisterFatBinary, __cudaUnregisterFatBinary;");
#endif

/* With a variable, even a file of device functions alone is registered. */
static __device__ __attribute__((used)) char __pitchwise_registered;
/* Once more before the program's constructors, which may launch kernels. */
__asm__(".pushsection .init_array.00101, \"aw\"; .p2align 3; .quad __hip_module_ctor; .popsection");

#ifdef PITCHWISE_DEVICE_SYMBOLS
__asm__(PITCHWISE_DEVICE_SYMBOLS);
#if __clang_major__ >= 20 /* it leaves this variable to AMD's linker */
__asm__(".comm __hip_gpubin_handle_" PITCHWISE_FILE_HASH ", 8, 8");
#endif
#endif
#endif
