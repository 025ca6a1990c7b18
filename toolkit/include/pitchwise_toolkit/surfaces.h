/* Reading and writing surface objects. `x` counts bytes. */
#pragma once

#include <pitchwise_toolkit/textures.h>

#ifdef PITCHWISE_HIP_SOURCE
#define PITCHWISE_NAME(name) hip##name
#define PITCHWISE_USUAL_MODE hipBoundaryModeZero
#else
#define PITCHWISE_NAME(name) cuda##name
#define PITCHWISE_USUAL_MODE cudaBoundaryModeTrap
#endif

namespace pitchwise_toolkit {

/* A layer lies where a slice would, so the instructions for three axes serve all surfaces. */
#define PITCHWISE_PLACE "l"(surface), "r"(x), "r"(y), "r"(z)
#define PITCHWISE_LOAD(type, registers, mode)                                   \
  asm volatile("suld.b.3d." type mode " " registers ", [%2, {%3, %4, %5, %5}];" \
               : "+l"(words[0]), "+l"(words[1])                                 \
               : PITCHWISE_PLACE                                                \
               : "memory")
#define PITCHWISE_STORE(type, registers, mode)                                  \
  asm volatile("sust.b.3d." type mode " [%2, {%3, %4, %5, %5}], " registers ";" \
               :                                                                \
               : "l"(words[0]), "l"(words[1]), PITCHWISE_PLACE                  \
               : "memory")
#define PITCHWISE_BY_SIZE(ACCESS, mode)        \
  if (_Size == 1) ACCESS("b8", "{%0}", mode);  \
  if (_Size == 2) ACCESS("b16", "{%0}", mode); \
  if (_Size == 4) ACCESS("b32", "{%0}", mode); \
  if (_Size == 8) ACCESS("b64", "{%0}", mode); \
  if (_Size == 16) ACCESS("v2.b64", "{%0, %1}", mode)
#define PITCHWISE_ACCESS(name, ACCESS)                                                            \
  template <unsigned _Size>                                                                       \
  PITCHWISE_DEVICE void name(unsigned long long* words, unsigned long long surface, int x, int y, \
                             int z, int mode) {                                                   \
    static_assert(_Size <= 16 && (_Size & (_Size - 1)) == 0,                                      \
                  "an element has 1, 2, 4, 8 or 16 bytes");                                       \
    if (mode == PITCHWISE_NAME(BoundaryModeZero)) {                                               \
      PITCHWISE_BY_SIZE(ACCESS, ".zero");                                                         \
    } else if (mode == PITCHWISE_NAME(BoundaryModeClamp)) {                                       \
      PITCHWISE_BY_SIZE(ACCESS, ".clamp");                                                        \
    } else {                                                                                      \
      PITCHWISE_BY_SIZE(ACCESS, ".trap");                                                         \
    }                                                                                             \
  }
PITCHWISE_ACCESS(load_from_surface, PITCHWISE_LOAD)
PITCHWISE_ACCESS(store_to_surface, PITCHWISE_STORE)

}  // namespace pitchwise_toolkit

#define PITCHWISE_LIST(...) __VA_ARGS__
#define PITCHWISE_SURFACE(name, parameters, ...)                                                  \
  template <class _Tp>                                                                            \
  PITCHWISE_DEVICE _Tp name##read(PITCHWISE_NAME(SurfaceObject_t) surface,                        \
                                  PITCHWISE_LIST parameters, int mode = PITCHWISE_USUAL_MODE) {   \
    unsigned long long words[2] = {};                                                             \
    pitchwise_toolkit::load_from_surface<sizeof(_Tp)>(words, (unsigned long long)surface,         \
                                                      __VA_ARGS__, mode);                         \
    _Tp result;                                                                                   \
    __builtin_memcpy(&result, words, sizeof(_Tp));                                                \
    return result;                                                                                \
  }                                                                                               \
  template <class _Tp>                                                                            \
  PITCHWISE_DEVICE void name##read(_Tp* result, PITCHWISE_NAME(SurfaceObject_t) surface,          \
                                   PITCHWISE_LIST parameters, int mode = PITCHWISE_USUAL_MODE) {  \
    unsigned long long words[2] = {};                                                             \
    pitchwise_toolkit::load_from_surface<sizeof(_Tp)>(words, (unsigned long long)surface,         \
                                                      __VA_ARGS__, mode);                         \
    __builtin_memcpy(result, words, sizeof(_Tp));                                                 \
  }                                                                                               \
  template <class _Tp>                                                                            \
  PITCHWISE_DEVICE void name##write(_Tp value, PITCHWISE_NAME(SurfaceObject_t) surface,           \
                                    PITCHWISE_LIST parameters, int mode = PITCHWISE_USUAL_MODE) { \
    unsigned long long words[2] = {};                                                             \
    __builtin_memcpy(words, &value, sizeof(_Tp));                                                 \
    pitchwise_toolkit::store_to_surface<sizeof(_Tp)>(words, (unsigned long long)surface,          \
                                                     __VA_ARGS__, mode);                          \
  }
PITCHWISE_SURFACE(surf1D, (int x), x, 0, 0)
PITCHWISE_SURFACE(surf2D, (int x, int y), x, y, 0)
PITCHWISE_SURFACE(surf3D, (int x, int y, int z), x, y, z)
PITCHWISE_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
PITCHWISE_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)

#undef PITCHWISE_SURFACE
#undef PITCHWISE_LIST
#undef PITCHWISE_ACCESS
#undef PITCHWISE_BY_SIZE
#undef PITCHWISE_STORE
#undef PITCHWISE_LOAD
#undef PITCHWISE_PLACE
#undef PITCHWISE_USUAL_MODE
#undef PITCHWISE_NAME
