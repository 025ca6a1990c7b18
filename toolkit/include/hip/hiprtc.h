/* Compiling HIP while the program runs. Code and "bitcode" are both PTX, which the drop-in loads.
 */
#pragma once

#include <hip/driver_types.h>

typedef enum hiprtcResult {
  HIPRTC_SUCCESS = 0,
  HIPRTC_ERROR_OUT_OF_MEMORY = 1,
  HIPRTC_ERROR_PROGRAM_CREATION_FAILURE = 2,
  HIPRTC_ERROR_INVALID_INPUT = 3,
  HIPRTC_ERROR_INVALID_PROGRAM = 4,
  HIPRTC_ERROR_INVALID_OPTION = 5,
  HIPRTC_ERROR_COMPILATION = 6,
  HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE = 7,
  HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
  HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
  HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10,
  HIPRTC_ERROR_INTERNAL_ERROR = 11,
  HIPRTC_ERROR_LINKING = 100,
} hiprtcResult;

typedef struct _hiprtcProgram* hiprtcProgram;

PITCHWISE_C hiprtcResult hiprtcVersion(int* major, int* minor);
PITCHWISE_C const char* hiprtcGetErrorString(hiprtcResult result);
PITCHWISE_C hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source,
                                             const char* name, int header_count,
                                             const char* const* headers,
                                             const char* const* header_names);
PITCHWISE_C hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program);
PITCHWISE_C hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char* expression);
PITCHWISE_C hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count,
                                              const char* const* options);
PITCHWISE_C hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char* expression,
                                              const char** name);
PITCHWISE_C hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size);
PITCHWISE_C hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* text);
PITCHWISE_C hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size);
PITCHWISE_C hiprtcResult hiprtcGetCode(hiprtcProgram program, char* text);
PITCHWISE_C hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram program, size_t* size);
PITCHWISE_C hiprtcResult hiprtcGetBitcode(hiprtcProgram program, char* text);

typedef struct ihiprtcLinkState* hiprtcLinkState;
typedef hipJitOption hiprtcJIT_option;
typedef hipJitInputType hiprtcJITInputType;
#define HIPRTC_JIT_INPUT_LLVM_BITCODE hipJitInputLLVMBitcode
#define HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE hipJitInputLLVMBundledBitcode

PITCHWISE_C hiprtcResult hiprtcLinkCreate(unsigned count, hiprtcJIT_option* options, void** values,
                                          hiprtcLinkState* link);
PITCHWISE_C hiprtcResult hiprtcLinkAddData(hiprtcLinkState link, hiprtcJITInputType type,
                                           void* data, size_t size, const char* name,
                                           unsigned count, hiprtcJIT_option* options,
                                           void** values);
PITCHWISE_C hiprtcResult hiprtcLinkAddFile(hiprtcLinkState link, hiprtcJITInputType type,
                                           const char* path, unsigned count,
                                           hiprtcJIT_option* options, void** values);
PITCHWISE_C hiprtcResult hiprtcLinkComplete(hiprtcLinkState link, void** image, size_t* size);
PITCHWISE_C hiprtcResult hiprtcLinkDestroy(hiprtcLinkState link);
