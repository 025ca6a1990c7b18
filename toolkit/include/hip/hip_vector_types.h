/* char1 to double4 and dim3. Unlike CUDA's, these have constructors and operators in C++. */
#pragma once

#ifndef __cplusplus
#include <vector_types.h>
#else
#include <host_defines.h>

template <class T, unsigned N>
struct HIP_vector_type;

namespace pitchwise_toolkit {

/* Keeps a parameter out of the deduction of T. */
template <class T>
struct NotDeduced {
  typedef T type;
};

}  // namespace pitchwise_toolkit

/* One number fills all members. */
#define PITCHWISE_VECTOR_MEMBERS(N)                                               \
  typedef T value_type;                                                           \
  HIP_vector_type() = default;                                                    \
  template <class U>                                                              \
  PITCHWISE_METHOD explicit HIP_vector_type(const HIP_vector_type<U, N>& other) { \
    for (unsigned i = 0; i < N; ++i) (*this)[i] = other[i];                       \
  }                                                                               \
  PITCHWISE_METHOD T& operator[](unsigned i) { return ((T*)this)[i]; }            \
  PITCHWISE_METHOD const T& operator[](unsigned i) const { return ((const T*)this)[i]; }

template <class T>
struct HIP_vector_type<T, 1> {
  PITCHWISE_VECTOR_MEMBERS(1)
  PITCHWISE_METHOD constexpr HIP_vector_type(T a) : x(a) {}
  T x;
};

template <class T>
struct alignas(2 * sizeof(T)) HIP_vector_type<T, 2> {
  PITCHWISE_VECTOR_MEMBERS(2)
  PITCHWISE_METHOD constexpr HIP_vector_type(T a, T b) : x(a), y(b) {}
  PITCHWISE_METHOD constexpr explicit HIP_vector_type(T a) : x(a), y(a) {}
  T x, y;
};

template <class T>
struct HIP_vector_type<T, 3> {
  PITCHWISE_VECTOR_MEMBERS(3)
  PITCHWISE_METHOD constexpr HIP_vector_type(T a, T b, T c) : x(a), y(b), z(c) {}
  PITCHWISE_METHOD constexpr explicit HIP_vector_type(T a) : x(a), y(a), z(a) {}
  T x, y, z;
};

template <class T>
struct alignas(4 * sizeof(T)) HIP_vector_type<T, 4> {
  PITCHWISE_VECTOR_MEMBERS(4)
  PITCHWISE_METHOD constexpr HIP_vector_type(T a, T b, T c, T d) : x(a), y(b), z(c), w(d) {}
  PITCHWISE_METHOD constexpr explicit HIP_vector_type(T a) : x(a), y(a), z(a), w(a) {}
  T x, y, z, w;
};
#undef PITCHWISE_VECTOR_MEMBERS

/* Templates, so that a program's own operators win. */
#define PITCHWISE_VECTOR HIP_vector_type<T, N>
#define PITCHWISE_SCALAR typename pitchwise_toolkit::NotDeduced<T>::type
#define PITCHWISE_FOR_VECTORS    \
  template <class T, unsigned N> \
  PITCHWISE_ANYWHERE
#define PITCHWISE_VECTOR_OPERATOR(op)                                                          \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR& operator op##=(PITCHWISE_VECTOR & a,                 \
                                                         PITCHWISE_VECTOR b) {                 \
    for (unsigned i = 0; i < N; ++i) a[i] op## = b[i];                                         \
    return a;                                                                                  \
  }                                                                                            \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR& operator op##=(PITCHWISE_VECTOR & a,                 \
                                                         PITCHWISE_SCALAR b) {                 \
    return ::operator op##= <T, N>(a, PITCHWISE_VECTOR(b));                                    \
  }                                                                                            \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR operator op(PITCHWISE_VECTOR a, PITCHWISE_VECTOR b) { \
    return ::operator op##= <T, N>(a, b);                                                      \
  }                                                                                            \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR operator op(PITCHWISE_VECTOR a, PITCHWISE_SCALAR b) { \
    return ::operator op##= <T, N>(a, b);                                                      \
  }                                                                                            \
  PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR operator op(PITCHWISE_SCALAR a, PITCHWISE_VECTOR b) { \
    return ::operator op<T, N>(PITCHWISE_VECTOR(a), b);                                        \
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
  for (unsigned i = 0; i < N; ++i) a[i] = -a[i];
  return a;
}
PITCHWISE_FOR_VECTORS PITCHWISE_VECTOR operator~(PITCHWISE_VECTOR a) { return a ^ ~T(); }
PITCHWISE_FOR_VECTORS bool operator==(PITCHWISE_VECTOR a, PITCHWISE_VECTOR b) {
  bool equal = true;
  for (unsigned i = 0; i < N; ++i) equal &= a[i] == b[i];
  return equal;
}
PITCHWISE_FOR_VECTORS bool operator!=(PITCHWISE_VECTOR a, PITCHWISE_VECTOR b) { return !(a == b); }
#undef PITCHWISE_VECTOR_OPERATOR
#undef PITCHWISE_FOR_VECTORS
#undef PITCHWISE_SCALAR
#undef PITCHWISE_VECTOR

#define PITCHWISE_VECTORS(name, T)                                               \
  typedef HIP_vector_type<T, 1> name##1;                                         \
  typedef HIP_vector_type<T, 2> name##2;                                         \
  typedef HIP_vector_type<T, 3> name##3;                                         \
  typedef HIP_vector_type<T, 4> name##4;                                         \
  PITCHWISE_ANYWHERE name##1 make_##name##1(T x) { return {x}; }                 \
  PITCHWISE_ANYWHERE name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  PITCHWISE_ANYWHERE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  PITCHWISE_ANYWHERE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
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
