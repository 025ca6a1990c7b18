// Stands in for hipBLAS, rocSOLVER and their like, so that programs which name them can load.
#include <pitchwise/export.hpp>

#include "abi/common/call.hpp"

#define ABSENT(name)                              \
  extern "C" PITCHWISE_API int name() {           \
    pitchwise::abi::report_absent_library(#name); \
    return STATUS;                                \
  }
#define MARKER(name) \
  extern "C" PITCHWISE_API int name() { return 0; }
#include "abi/hip/absent_entries.def"
