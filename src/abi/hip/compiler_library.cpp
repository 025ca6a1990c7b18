// libhiprtc.so.N.
#include "abi/common/export.hpp"
#include "abi/hip/compiler.hpp"

namespace pitchwise::abi::hip {

#define DIRECT(name, function) PITCHWISE_DIRECT_ENTRY(name, function)
#include "abi/hip/compiler_entries.def"
DIRECT(hiprtcGetBitcode, rtc::get_code)
DIRECT(hiprtcGetBitcodeSize, rtc::get_code_size)

}  // namespace pitchwise::abi::hip
