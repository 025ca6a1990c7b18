#include "backends/gpu/embedded.hpp"

#include "base/error.hpp"

#ifdef PITCHWISE_KERNELS_FILE
asm(".pushsection .rodata\n"
    ".globl pitchwise_kernels_ptx\n"
    ".hidden pitchwise_kernels_ptx\n"
    "pitchwise_kernels_ptx:\n"
    ".incbin \"" PITCHWISE_KERNELS_FILE
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char pitchwise_kernels_ptx[];
#endif

namespace pitchwise::gpu {

const char* kernels_ptx() {
#ifdef PITCHWISE_KERNELS_FILE
  return pitchwise_kernels_ptx;
#else
  base::fail(ErrorCode::not_supported,
             "this build has no GPU kernels: it found neither clang++-19 nor nvcc");
#endif
}

}  // namespace pitchwise::gpu
