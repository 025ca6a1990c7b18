// libhiprtc.so.N. HIP's bindings link it or load it, whether or not they compile anything.
#include "abi/common/export.hpp"
#include "abi/hip/support.hpp"

namespace pitchwise::abi::hip {

namespace {

constexpr const Dialect& this_dialect = hip7_dialect;

}  // namespace

#define DIRECT(name, function) PITCHWISE_DIRECT_ENTRY(name, function)
#define REFUSED_WITH(name, result) PITCHWISE_REFUSED_ENTRY_WITH(name, result)
#include "abi/hip/compiler_entries.def"
REFUSED_WITH(hiprtcGetBitcode, compiler_internal_error)
REFUSED_WITH(hiprtcGetBitcodeSize, compiler_internal_error)

}  // namespace pitchwise::abi::hip
