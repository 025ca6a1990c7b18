/* Deprecated calls that bindings such as PyCUDA name, and so need in order to compile. Pitchwise
 * refuses all but cuFuncSetBlockShape, with CUDA_ERROR_NOT_SUPPORTED. */
#pragma once

#include <pitchwise_toolkit/driver_structs.h>

#define CU_PARAM_TR_DEFAULT (-1)
#define CU_TRSA_OVERRIDE_FORMAT 1

typedef struct CUtexref_st* CUtexref;
typedef struct CUsurfref_st* CUsurfref;

/* Launches that are set up piece by piece */
PITCHWISE_C CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z);
PITCHWISE_C CUresult cuFuncSetSharedSize(CUfunction function, unsigned size);
PITCHWISE_C CUresult cuLaunch(CUfunction function);
PITCHWISE_C CUresult cuLaunchGrid(CUfunction function, int width, int height);
PITCHWISE_C CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream);
PITCHWISE_C CUresult cuParamSetSize(CUfunction function, unsigned size);
PITCHWISE_C CUresult cuParamSetTexRef(CUfunction function, int unit, CUtexref texture);
PITCHWISE_C CUresult cuParamSetf(CUfunction function, int offset, float value);
PITCHWISE_C CUresult cuParamSeti(CUfunction function, int offset, unsigned value);
PITCHWISE_C CUresult cuParamSetv(CUfunction function, int offset, void* bytes, unsigned size);

/* Texture and surface references */
PITCHWISE_C CUresult cuModuleGetSurfRef(CUsurfref* surface, CUmodule module, const char* name);
PITCHWISE_C CUresult cuModuleGetTexRef(CUtexref* texture, CUmodule module, const char* name);
PITCHWISE_C CUresult cuSurfRefGetArray(CUarray* array, CUsurfref surface);
PITCHWISE_C CUresult cuSurfRefSetArray(CUsurfref surface, CUarray array, unsigned flags);
PITCHWISE_C CUresult cuTexRefCreate(CUtexref* texture);
PITCHWISE_C CUresult cuTexRefDestroy(CUtexref texture);
PITCHWISE_C CUresult cuTexRefGetAddress(CUdeviceptr* address, CUtexref texture)
    PITCHWISE_AS(cuTexRefGetAddress_v2);
PITCHWISE_C CUresult cuTexRefGetAddressMode(CUaddress_mode* mode, CUtexref texture, int axis);
PITCHWISE_C CUresult cuTexRefGetArray(CUarray* array, CUtexref texture);
PITCHWISE_C CUresult cuTexRefGetFilterMode(CUfilter_mode* mode, CUtexref texture);
PITCHWISE_C CUresult cuTexRefGetFlags(unsigned* flags, CUtexref texture);
PITCHWISE_C CUresult cuTexRefGetFormat(CUarray_format* format, int* channels, CUtexref texture);
PITCHWISE_C CUresult cuTexRefSetAddress(size_t* offset, CUtexref texture, CUdeviceptr address,
                                        size_t size) PITCHWISE_AS(cuTexRefSetAddress_v2);
PITCHWISE_C CUresult cuTexRefSetAddress2D(CUtexref texture, const CUDA_ARRAY_DESCRIPTOR* descriptor,
                                          CUdeviceptr address, size_t pitch)
    PITCHWISE_AS(cuTexRefSetAddress2D_v3);
PITCHWISE_C CUresult cuTexRefSetAddressMode(CUtexref texture, int axis, CUaddress_mode mode);
PITCHWISE_C CUresult cuTexRefSetArray(CUtexref texture, CUarray array, unsigned flags);
PITCHWISE_C CUresult cuTexRefSetFilterMode(CUtexref texture, CUfilter_mode mode);
PITCHWISE_C CUresult cuTexRefSetFlags(CUtexref texture, unsigned flags);
PITCHWISE_C CUresult cuTexRefSetFormat(CUtexref texture, CUarray_format format, int channels);
