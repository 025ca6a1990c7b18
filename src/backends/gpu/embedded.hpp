#pragma once

namespace pitchwise::gpu {

/// kernels/kernels.cu as PTX. Throws Error if the build had no compiler for it.
const char* kernels_ptx();

}  // namespace pitchwise::gpu
