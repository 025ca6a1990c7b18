/* char1 to double4 and dim3. Unlike CUDA's, these have constructors and operators in C++. */
#pragma once

#ifndef __cplusplus
#include <vector_types.h>
#else
#include <host_defines.h>

template <class _Tp, unsigned _Np>
struct HIP_vector_type;

namespace pitchwise_toolkit {

/* Keeps a parameter out of the deduction of _Tp. */
template <class _Tp>
struct NotDeduced {
  typedef _Tp type;
};

}  // namespace pitchwise_toolkit

/* One number fills all members. */
#define PITCHWISE_VECTOR_MEMBERS(_Np)                                                 \
  typedef _Tp value_type;                                                             \
  HIP_vector_type() = default;                                                        \
  template <class _Up>                                                                \
  PITCHWISE_METHOD explicit HIP_vector_type(const HIP_vector_type<_Up, _Np>& other) { \
    for (unsigned i = 0; i < _Np; ++i) (*this)[i] = other[i];                         \
  }                                                                                   \
  PITCHWISE_METHOD _Tp& operator[](unsigned i) { return ((_Tp*)this)[i]; }            \
  PITCHWISE_METHOD const _Tp& operator[](unsigned i) const { return ((const _Tp*)this)[i]; }

template <class _Tp>
struct HIP_vector_type<_Tp, 1> {
  PITCHWISE_VECTOR_MEMBERS(1)
  PITCHWISE_METHOD constexpr HIP_vector_type(_Tp a) : x(a) {}
  _Tp x;
};

template <class _Tp>
struct alignas(2 * sizeof(_Tp)) HIP_vector_type<_Tp, 2> {
  PITCHWISE_VECTOR_MEMBERS(2)
  PITCHWISE_METHOD constexpr HIP_vector_type(_Tp a, _Tp b) : x(a), y(b) {}
  PITCHWISE_METHOD constexpr explicit HIP_vector_type(_Tp a) : x(a), y(a) {}
  _Tp x, y;
};

template <class _Tp>
struct HIP_vector_type<_Tp, 3> {
  PITCHWISE_VECTOR_MEMBERS(3)
  PITCHWISE_METHOD constexpr HIP_vector_type(_Tp a, _Tp b, _Tp c) : x(a), y(b), z(c) {}
  PITCHWISE_METHOD constexpr explicit HIP_vector_type(_Tp a) : x(a), y(a), z(a) {}
  _Tp x, y, z;
};

template <class _Tp>
struct alignas(4 * sizeof(_Tp)) HIP_vector_type<_Tp, 4> {
  PITCHWISE_VECTOR_MEMBERS(4)
  PITCHWISE_METHOD constexpr HIP_vector_type(_Tp a, _Tp b, _Tp c, _Tp d) : x(a), y(b), z(c), w(d) {}
  PITCHWISE_METHOD constexpr explicit HIP_vector_type(_Tp a) : x(a), y(a), z(a), w(a) {}
  _Tp x, y, z, w;
};
#undef PITCHWISE_VECTOR_MEMBERS

/* Templates, so that a program's own operators win. */
#define PITCHWISE_VECTOR HIP_vector_type<_Tp, _Np>
#define PITCHWISE_SCALAR typename pitchwise_toolkit::NotDeduced<_Tp>::type
#define PITCHWISE_FOR_VECTORS        \
  template <class _Tp, unsigned _Np> \
  PITCHWISE_ANYWHERE
#define PITCHWISE_VECTOR_OPERATOR(op)                                                          \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR& operator op##=(PITCHWISE_VECTOR & a,                 \
                                                         PITCHWISE_VECTOR b) {                 \
    for (unsigned i = 0; i < _Np; ++i) a[i] op## = b[i];                                       \
    return a;                                                                                  \
  }                                                                                            \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR& operator op##=(PITCHWISE_VECTOR & a,                 \
                                                         PITCHWISE_SCALAR b) {                 \
    return ::operator op##= <_Tp, _Np>(a, PITCHWISE_VECTOR(b));                                \
  }                                                                                            \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR operator op(PITCHWISE_VECTOR a, PITCHWISE_VECTOR b) { \
    return ::operator op##= <_Tp, _Np>(a, b);                                                  \
  }                                                                                            \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR operator op(PITCHWISE_VECTOR a, PITCHWISE_SCALAR b) { \
    return ::operator op##= <_Tp, _Np>(a, b);                                                  \
  }                                                                                            \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR operator op(PITCHWISE_SCALAR a, PITCHWISE_VECTOR b) { \
    return ::operator op<_Tp, _Np>(PITCHWISE_VECTOR(a), b);                                    \
  }
PITCHWISE_VECTOR_OPERATOR(+)
PITCHWISE_VECTOR_OPERATOR(-)
PITCHWISE_VECTOR_OPERATOR(*)
PITCHWISE_VECTOR_OPERATOR(/)
PITCHWISE_VECTOR_OPERATOR(%)
PITCHWISE_VECTOR_OPERATOR(&)
PITCHWISE_VECTOR_OPERATOR(|)
PITCHWISE_VECTOR_OPERATOR(^)
PITCHWISE_VECTOR_OPERATOR(<<)
PITCHWISE_VECTOR_OPERATOR(>>)
PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR operator-(PITCHWISE_VECTOR a) {
  for (unsigned i = 0; i < _Np; ++i) a[i] = -a[i];
  return a;
}
PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR operator~(PITCHWISE_VECTOR a) { return a ^ ~_Tp(); }
PITCHWISE_FOR_VECTORS bool operator==(PITCHWISE_VECTOR a, PITCHWISE_VECTOR b) {
  bool equal = true;
  for (unsigned i = 0; i < _Np; ++i) equal &= a[i] == b[i];
  return equal;
}
PITCHWISE_FOR_VECTORS bool operator!=(PITCHWISE_VECTOR a, PITCHWISE_VECTOR b) { return !(a == b); }
#undef PITCHWISE_VECTOR_OPERATOR
#undef PITCHWISE_FOR_VECTORS
#undef PITCHWISE_SCALAR
#undef PITCHWISE_VECTOR

#define PITCHWISE_VECTORS(name, _Tp)                                                   \
  typedef HIP_vector_type<_Tp, 1> name##1;                                             \
  typedef HIP_vector_type<_Tp, 2> name##2;                                             \
  typedef HIP_vector_type<_Tp, 3> name##3;                                             \
  typedef HIP_vector_type<_Tp, 4> name##4;                                             \
  PITCHWISE_ANYWHERE name##1 make_##name##1(_Tp x) { return {x}; }                     \
  PITCHWISE_ANYWHERE name##2 make_##name##2(_Tp x, _Tp y) { return {x, y}; }           \
  PITCHWISE_ANYWHERE name##3 make_##name##3(_Tp x, _Tp y, _Tp z) { return {x, y, z}; } \
  PITCHWISE_ANYWHERE name##4 make_##name##4(_Tp x, _Tp y, _Tp z, _Tp w) { return {x, y, z, w}; }
PITCHWISE_VECTORS(char, char)
PITCHWISE_VECTORS(uchar, unsigned char)
PITCHWISE_VECTORS(short, short)
PITCHWISE_VECTORS(ushort, unsigned short)
PITCHWISE_VECTORS(int, int)
PITCHWISE_VECTORS(uint, unsigned)
PITCHWISE_VECTORS(long, long)
PITCHWISE_VECTORS(ulong, unsigned long)
PITCHWISE_VECTORS(longlong, long long)
PITCHWISE_VECTORS(ulonglong, unsigned long long)
PITCHWISE_VECTORS(float, float)
PITCHWISE_VECTORS(double, double)
#undef PITCHWISE_VECTORS

#include <pitchwise_toolkit/dim3.h>
#endif
