/* Reading texture objects. */
#pragma once

#ifdef PITCHWISE_HIP_SOURCE
#include <pitchwise_toolkit/hip_texture_handles.h>
#define PITCHWISE_TEXTURE hipTextureObject_t
#else
#include <pitchwise_toolkit/texture_handles.h>
#define PITCHWISE_TEXTURE cudaTextureObject_t
#endif

namespace pitchwise_toolkit {

/* Only declared. They give the type of a vector's members, or that of a scalar. */
template <class _Tp>
__device__ decltype(_Tp::x) channel_of(int);
template <class _Tp>
__device__ _Tp channel_of(long);

/* The instructions give four words, whatever the texture holds. */
template <class _Tp>
struct Texel {
  typedef decltype(channel_of<_Tp>(0)) Channel;
  static constexpr bool is_real = Channel(0.5) != 0;
  static_assert(sizeof(Channel) <= 4 && sizeof(_Tp) <= 4 * sizeof(Channel),
                "a texel has up to four channels of up to 32 bits");

  __device__ PITCHWISE_INLINE _Tp value() const {
    Channel channels[4];
    for (int i = 0; i < 4; ++i)
      channels[i] = is_real ? (Channel) __builtin_bit_cast(float, words[i]) : (Channel)words[i];
    _Tp result;
    __builtin_memcpy(&result, channels, sizeof(_Tp));
    return result;
  }

  unsigned words[4];
};

}  // namespace pitchwise_toolkit

#define PITCHWISE_LIST(...) __VA_ARGS__
#define PITCHWISE_SAMPLE(instruction, coordinates, ...)                                        \
  asm(instruction " {%0, %1, %2, %3}, [%4, {" coordinates "}];"                                \
      : "=r"(texel.words[0]), "=r"(texel.words[1]), "=r"(texel.words[2]), "=r"(texel.words[3]) \
      : "l"((unsigned long long)texture), __VA_ARGS__)
#define PITCHWISE_RETURN_SAMPLE(opcode, coordinate_type, ...)         \
  pitchwise_toolkit::Texel<_Tp> texel;                                \
  if (texel.is_real) {                                                \
    PITCHWISE_SAMPLE(opcode ".v4.f32." coordinate_type, __VA_ARGS__); \
  } else {                                                            \
    PITCHWISE_SAMPLE(opcode ".v4.s32." coordinate_type, __VA_ARGS__); \
  }                                                                   \
  return texel.value()

/* A function that returns the texel, and one that stores it. */
#define PITCHWISE_READ(name, parameters, arguments, ...)                                          \
  template <class _Tp>                                                                            \
  PITCHWISE_DEVICE _Tp name(PITCHWISE_TEXTURE texture, PITCHWISE_LIST parameters) {               \
    __VA_ARGS__;                                                                                  \
  }                                                                                               \
  template <class _Tp>                                                                            \
  PITCHWISE_DEVICE void name(_Tp* result, PITCHWISE_TEXTURE texture, PITCHWISE_LIST parameters) { \
    *result = name<_Tp>(texture, PITCHWISE_LIST arguments);                                       \
  }
/* A texture has one level, so the forms that choose one are the same. */
#define PITCHWISE_READS(name, geometry, Slope, parameters, arguments, ...)      \
  PITCHWISE_READ(name, parameters, arguments,                                   \
                 PITCHWISE_RETURN_SAMPLE("tex." geometry, "f32", __VA_ARGS__))  \
  PITCHWISE_READ(name##Lod, (PITCHWISE_LIST parameters, float level),           \
                 (PITCHWISE_LIST arguments, level), return (void)level,         \
                 name<_Tp>(texture, PITCHWISE_LIST arguments))                  \
  PITCHWISE_READ(name##Grad, (PITCHWISE_LIST parameters, Slope dx, Slope dy),   \
                 (PITCHWISE_LIST arguments, dx, dy), return (void)dx, (void)dy, \
                 name<_Tp>(texture, PITCHWISE_LIST arguments))

PITCHWISE_READ(tex1Dfetch, (int x), (x), PITCHWISE_RETURN_SAMPLE("tex.1d", "s32", "%5", "r"(x)))
PITCHWISE_READS(tex1D, "1d", float, (float x), (x), "%5", "f"(x))
PITCHWISE_READS(tex2D, "2d", float2, (float x, float y), (x, y), "%5, %6", "f"(x), "f"(y))
PITCHWISE_READS(tex3D, "3d", float4, (float x, float y, float z), (x, y, z), "%5, %6, %7, %7",
                "f"(x), "f"(y), "f"(z))
PITCHWISE_READS(tex1DLayered, "a1d", float, (float x, int layer), (x, layer), "%5, %6", "r"(layer),
                "f"(x))
PITCHWISE_READS(tex2DLayered, "a2d", float2, (float x, float y, int layer), (x, y, layer),
                "%5, %6, %7, %7", "r"(layer), "f"(x), "f"(y))

#define PITCHWISE_GATHER(channel) \
  PITCHWISE_RETURN_SAMPLE("tld4." channel ".2d", "f32", "%5, %6", "f"(x), "f"(y))
template <class _Tp>
PITCHWISE_DEVICE _Tp tex2Dgather(PITCHWISE_TEXTURE texture, float x, float y, int channel = 0) {
  if (channel == 1) {
    PITCHWISE_GATHER("g");
  }
  if (channel == 2) {
    PITCHWISE_GATHER("b");
  }
  if (channel == 3) {
    PITCHWISE_GATHER("a");
  }
  PITCHWISE_GATHER("r");
}
template <class _Tp>
PITCHWISE_DEVICE void tex2Dgather(_Tp* result, PITCHWISE_TEXTURE texture, float x, float y,
                                  int channel = 0) {
  *result = tex2Dgather<_Tp>(texture, x, y, channel);
}

#undef PITCHWISE_GATHER
#undef PITCHWISE_READS
#undef PITCHWISE_READ
#undef PITCHWISE_RETURN_SAMPLE
#undef PITCHWISE_SAMPLE
#undef PITCHWISE_LIST
#undef PITCHWISE_TEXTURE
