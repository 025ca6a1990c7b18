/* Compiling CUDA while the program runs. The "CUBIN" is PTX too, which the drop-in loads. */
#pragma once

#include <host_defines.h>
#include <stddef.h>

typedef enum nvrtcResult {
  NVRTC_SUCCESS = 0,
  NVRTC_ERROR_OUT_OF_MEMORY = 1,
  NVRTC_ERROR_PROGRAM_CREATION_FAILURE = 2,
  NVRTC_ERROR_INVALID_INPUT = 3,
  NVRTC_ERROR_INVALID_PROGRAM = 4,
  NVRTC_ERROR_INVALID_OPTION = 5,
  NVRTC_ERROR_COMPILATION = 6,
  NVRTC_ERROR_BUILTIN_OPERATION_FAILURE = 7,
  NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
  NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
  NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10,
  NVRTC_ERROR_INTERNAL_ERROR = 11,
} nvrtcResult;

typedef struct _nvrtcProgram* nvrtcProgram;

PITCHWISE_C nvrtcResult nvrtcVersion(int* major, int* minor);
PITCHWISE_C const char* nvrtcGetErrorString(nvrtcResult result);
PITCHWISE_C nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source,
                                           const char* name, int header_count,
                                           const char* const* headers,
                                           const char* const* header_names);
PITCHWISE_C nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program);
PITCHWISE_C nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression);
PITCHWISE_C nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count,
                                            const char* const* options);
PITCHWISE_C nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression,
                                            const char** name);
PITCHWISE_C nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size);
PITCHWISE_C nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* text);
PITCHWISE_C nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size);
PITCHWISE_C nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* text);
PITCHWISE_C nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size);
PITCHWISE_C nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* text);
PITCHWISE_C nvrtcResult nvrtcGetNumSupportedArchs(int* count);
PITCHWISE_C nvrtcResult nvrtcGetSupportedArchs(int* capabilities);

#if NVRTC_GET_TYPE_NAME
#include <cxxabi.h>

#include <cstdlib>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info& type, std::string* name) {
  char* const text = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
  if (text == nullptr) return NVRTC_ERROR_INTERNAL_ERROR;
  *name = text;
  std::free(text);
  return NVRTC_SUCCESS;
}

template <class _Tp>
nvrtcResult nvrtcGetTypeName(std::string* name) {
  return nvrtcGetTypeName(typeid(_Tp), name);
}
#endif
