/* The __nv_ functions that clang's headers call: those that are an instruction or two, or follow
   from others. The rest, such as __nv_expf, stay external: the device has them. */
#pragma once

#define PITCHWISE_NV extern "C" __device__ PITCHWISE_INLINE

/* What remquo() stores. This one is the software device's own. */
extern "C" __device__ int __nv_quotient_bits(double a, double b);
extern "C" __device__ int __nv_quotient_bitsf(float a, float b);

/* One instruction, in each of the four roundings. */
#define PITCHWISE_ROUNDED(define, name, before, after, ...) \
  define(name##_rn, before "n" after, __VA_ARGS__)          \
      define(name##_rz, before "z" after, __VA_ARGS__)      \
          define(name##_rd, before "m" after, __VA_ARGS__)  \
              define(name##_ru, before "p" after, __VA_ARGS__)
#define PITCHWISE_UNARY(name, instruction, R, r, T, t) \
  PITCHWISE_NV R __nv_##name(T a) {                    \
    R out;                                             \
    asm(instruction " %0, %1;" : "=" r(out) : t(a));   \
    return out;                                        \
  }
#define PITCHWISE_BINARY(name, instruction, T, t)              \
  PITCHWISE_NV T __nv_##name(T a, T b) {                       \
    T out;                                                     \
    asm(instruction " %0, %1, %2;" : "=" t(out) : t(a), t(b)); \
    return out;                                                \
  }
#define PITCHWISE_TERNARY(name, instruction, T, t)                       \
  PITCHWISE_NV T __nv_##name(T a, T b, T c) {                            \
    T out;                                                               \
    asm(instruction " %0, %1, %2, %3;" : "=" t(out) : t(a), t(b), t(c)); \
    return out;                                                          \
  }

#define PITCHWISE_ARITHMETIC(prefix, T, t, type)                                                 \
  PITCHWISE_ROUNDED(PITCHWISE_BINARY, prefix##add, "add.r", type, T, t)                          \
  PITCHWISE_ROUNDED(PITCHWISE_BINARY, prefix##sub, "sub.r", type, T, t)                          \
  PITCHWISE_ROUNDED(PITCHWISE_BINARY, prefix##mul, "mul.r", type, T, t)                          \
  PITCHWISE_ROUNDED(PITCHWISE_BINARY, prefix##div, "div.r", type, T, t)                          \
  PITCHWISE_ROUNDED(PITCHWISE_UNARY, prefix##rcp, "rcp.r", type, T, t, T, t)                     \
  PITCHWISE_ROUNDED(PITCHWISE_UNARY, prefix##sqrt, "sqrt.r", type, T, t, T, t)                   \
  PITCHWISE_ROUNDED(PITCHWISE_UNARY, T##2int, "cvt.r", "i.s32" type, int, "r", T, t)             \
  PITCHWISE_ROUNDED(PITCHWISE_UNARY, T##2uint, "cvt.r", "i.u32" type, unsigned, "r", T, t)       \
  PITCHWISE_ROUNDED(PITCHWISE_UNARY, T##2ll, "cvt.r", "i.s64" type, long long, "l", T, t)        \
  PITCHWISE_ROUNDED(PITCHWISE_UNARY, T##2ull, "cvt.r", "i.u64" type, unsigned long long, "l", T, \
                    t)                                                                           \
  PITCHWISE_ROUNDED(PITCHWISE_UNARY, ll2##T, "cvt.r", type ".s64", T, t, long long, "l")         \
  PITCHWISE_ROUNDED(PITCHWISE_UNARY, ull2##T, "cvt.r", type ".u64", T, t, unsigned long long, "l")
PITCHWISE_ARITHMETIC(f, float, "f", ".f32")
PITCHWISE_ARITHMETIC(d, double, "d", ".f64")
PITCHWISE_ROUNDED(PITCHWISE_TERNARY, fmaf, "fma.r", ".f32", float, "f")
PITCHWISE_ROUNDED(PITCHWISE_TERNARY, fmaf_ieee, "fma.r", ".f32", float, "f")
PITCHWISE_ROUNDED(PITCHWISE_TERNARY, fma, "fma.r", ".f64", double, "d")
PITCHWISE_ROUNDED(PITCHWISE_UNARY, double2float, "cvt.r", ".f32.f64", float, "f", double, "d")
PITCHWISE_ROUNDED(PITCHWISE_UNARY, int2float, "cvt.r", ".f32.s32", float, "f", int, "r")
PITCHWISE_ROUNDED(PITCHWISE_UNARY, uint2float, "cvt.r", ".f32.u32", float, "f", unsigned, "r")
PITCHWISE_NV double __nv_int2double_rn(int a) { return a; }
PITCHWISE_NV double __nv_uint2double_rn(unsigned a) { return a; }

/* Bits. */
PITCHWISE_NV int __nv_float_as_int(float a) { return __builtin_bit_cast(int, a); }
PITCHWISE_NV unsigned __nv_float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
PITCHWISE_NV float __nv_int_as_float(int a) { return __builtin_bit_cast(float, a); }
PITCHWISE_NV float __nv_uint_as_float(unsigned a) { return __builtin_bit_cast(float, a); }
PITCHWISE_NV unsigned long long __nv_double_as_longlong(double a) {
  return __builtin_bit_cast(long long, a);
}
PITCHWISE_NV double __nv_longlong_as_double(long long a) { return __builtin_bit_cast(double, a); }
PITCHWISE_NV int __nv_double2hiint(double a) { return __nv_double_as_longlong(a) >> 32; }
PITCHWISE_NV int __nv_double2loint(double a) { return __nv_double_as_longlong(a); }
PITCHWISE_NV double __nv_hiloint2double(int high, int low) {
  return __nv_longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}
PITCHWISE_NV int __nv_brev(int a) { return __builtin_bitreverse32(a); }
PITCHWISE_NV long long __nv_brevll(long long a) { return __builtin_bitreverse64(a); }
PITCHWISE_NV int __nv_clz(int a) { return a == 0 ? 32 : __builtin_clz(a); }
PITCHWISE_NV int __nv_clzll(long long a) { return a == 0 ? 64 : __builtin_clzll(a); }
PITCHWISE_NV int __nv_ffs(int a) { return __builtin_ffs(a); }
PITCHWISE_NV int __nv_ffsll(long long a) { return __builtin_ffsll(a); }
PITCHWISE_NV int __nv_popc(unsigned a) { return __builtin_popcount(a); }
PITCHWISE_NV int __nv_popcll(unsigned long long a) { return __builtin_popcountll(a); }
PITCHWISE_NV int __nv_byte_perm(int a, int b, int selector) {
  return __nvvm_prmt(a, b, selector & 0x7777);
}

/* Integers. */
PITCHWISE_NV int __nv_abs(int a) { return a < 0 ? 0u - a : a; }
PITCHWISE_NV long long __nv_llabs(long long a) { return a < 0 ? 0ull - a : a; }
#define PITCHWISE_EXTREMES(prefix, T)                                   \
  PITCHWISE_NV T __nv_##prefix##min(T a, T b) { return a < b ? a : b; } \
  PITCHWISE_NV T __nv_##prefix##max(T a, T b) { return a < b ? b : a; }
PITCHWISE_EXTREMES(, int)
PITCHWISE_EXTREMES(u, unsigned)
PITCHWISE_EXTREMES(ll, long long)
PITCHWISE_EXTREMES(ull, unsigned long long)
PITCHWISE_BINARY(mul24, "mul24.lo.s32", int, "r")
PITCHWISE_BINARY(umul24, "mul24.lo.u32", unsigned, "r")
PITCHWISE_BINARY(mulhi, "mul.hi.s32", int, "r")
PITCHWISE_BINARY(umulhi, "mul.hi.u32", unsigned, "r")
PITCHWISE_BINARY(mul64hi, "mul.hi.s64", long long, "l")
PITCHWISE_BINARY(umul64hi, "mul.hi.u64", unsigned long long, "l")
PITCHWISE_TERNARY(sad, "sad.s32", int, "r")
PITCHWISE_TERNARY(usad, "sad.u32", unsigned, "r")
PITCHWISE_NV int __nv_hadd(int a, int b) { return ((long long)a + b) >> 1; }
PITCHWISE_NV int __nv_rhadd(int a, int b) { return ((long long)a + b + 1) >> 1; }
PITCHWISE_NV int __nv_uhadd(unsigned a, unsigned b) { return ((long long)a + b) >> 1; }
PITCHWISE_NV unsigned __nv_urhadd(unsigned a, unsigned b) { return ((long long)a + b + 1) >> 1; }

/* What is exact, for floats and for doubles. */
#define PITCHWISE_EXACT(f, T)                                                                \
  PITCHWISE_NV T __nv_fabs##f(T a) { return __builtin_fabs##f(a); }                          \
  PITCHWISE_NV T __nv_ceil##f(T a) { return __builtin_ceil##f(a); }                          \
  PITCHWISE_NV T __nv_floor##f(T a) { return __builtin_floor##f(a); }                        \
  PITCHWISE_NV T __nv_trunc##f(T a) { return __builtin_trunc##f(a); }                        \
  PITCHWISE_NV T __nv_rint##f(T a) { return __builtin_rint##f(a); }                          \
  PITCHWISE_NV T __nv_nearbyint##f(T a) { return __builtin_rint##f(a); }                     \
  PITCHWISE_NV T __nv_copysign##f(T a, T b) { return __builtin_copysign##f(a, b); }          \
  PITCHWISE_NV T __nv_fmin##f(T a, T b) { return __builtin_fmin##f(a, b); }                  \
  PITCHWISE_NV T __nv_fmax##f(T a, T b) { return __builtin_fmax##f(a, b); }                  \
  PITCHWISE_NV T __nv_fma##f(T a, T b, T c) { return __builtin_fma##f(a, b, c); }            \
  PITCHWISE_NV T __nv_fdim##f(T a, T b) { return a <= b ? 0 : a - b; }                       \
  PITCHWISE_NV T __nv_round##f(T a) {                                                        \
    const T whole = __nv_trunc##f(a);                                                        \
    return __nv_fabs##f(a - whole) >= T(0.5) ? whole + __nv_copysign##f(1, a) : whole;       \
  }                                                                                          \
  PITCHWISE_NV long long __nv_llrint##f(T a) { return __nv_##T##2ll_rn(a); }                 \
  PITCHWISE_NV long long __nv_llround##f(T a) { return __nv_##T##2ll_rz(__nv_round##f(a)); } \
  PITCHWISE_NV T __nv_nan##f(const signed char*) { return __builtin_nan##f(""); }            \
  PITCHWISE_NV T __nv_modf##f(T a, T* whole) {                                               \
    *whole = __nv_trunc##f(a);                                                               \
    return __nv_copysign##f(__builtin_isinf(a) ? 0 : a - *whole, a);                         \
  }                                                                                          \
  PITCHWISE_NV T __nv_frexp##f(T a, int* exponent) {                                         \
    *exponent = a != 0 && __builtin_isfinite(a) ? __nv_ilogb##f(a) + 1 : 0;                  \
    return __nv_scalbn##f(a, -*exponent);                                                    \
  }                                                                                          \
  PITCHWISE_NV T __nv_remquo##f(T a, T b, int* bits) {                                       \
    *bits = __nv_quotient_bits##f(a, b);                                                     \
    return __nv_remainder##f(a, b);                                                          \
  }                                                                                          \
  PITCHWISE_NV T __nv_norm3d##f(T a, T b, T c) { return __nv_norm4d##f(a, b, c, 0); }        \
  PITCHWISE_NV T __nv_rnorm3d##f(T a, T b, T c) { return __nv_rnorm4d##f(a, b, c, 0); }      \
  PITCHWISE_NV T __nv_rhypot##f(T a, T b) { return __nv_rnorm4d##f(a, b, 0, 0); }            \
  PITCHWISE_NV T __nv_norm##f(int count, const T* values) {                                  \
    double length = 0;                                                                       \
    for (int i = 0; i < count; ++i) length = __nv_hypot(length, values[i]);                  \
    return length;                                                                           \
  }                                                                                          \
  PITCHWISE_NV T __nv_rnorm##f(int count, const T* values) {                                 \
    return 1 / __nv_norm##f(count, values);                                                  \
  }                                                                                          \
  PITCHWISE_NV void __nv_sincos##f(T a, T* sine, T* cosine) {                                \
    *sine = __nv_sin##f(a);                                                                  \
    *cosine = __nv_cos##f(a);                                                                \
  }
PITCHWISE_EXACT(f, float)
PITCHWISE_EXACT(, double)
PITCHWISE_NV float __nv_sqrtf(float a) { return __nv_fsqrt_rn(a); }
PITCHWISE_NV double __nv_sqrt(double a) { return __nv_dsqrt_rn(a); }
PITCHWISE_NV float __nv_saturatef(float a) { return __nvvm_saturate_f(a); }
PITCHWISE_NV int __nv_finitef(float a) { return __builtin_isfinite(a); }
PITCHWISE_NV int __nv_isfinited(double a) { return __builtin_isfinite(a); }
PITCHWISE_NV int __nv_isinff(float a) { return __builtin_isinf(a); }
PITCHWISE_NV int __nv_isinfd(double a) { return __builtin_isinf(a); }
PITCHWISE_NV int __nv_isnanf(float a) { return __builtin_isnan(a); }
PITCHWISE_NV int __nv_isnand(double a) { return __builtin_isnan(a); }
PITCHWISE_NV int __nv_signbitf(float a) { return __nv_float_as_int(a) < 0; }
PITCHWISE_NV int __nv_signbitd(double a) { return __nv_double_as_longlong(a) >> 63; }

/* What follows from the C library's functions. Floats take the way through doubles. */
#define PITCHWISE_PI 3.14159265358979323846
#define PITCHWISE_ROOT_OF_HALF 0.70710678118654752440
#define PITCHWISE_SLOPE_OF_ERF 1.12837916709551257390
PITCHWISE_NV double __nv_rsqrt(double a) { return 1 / __nv_sqrt(a); }
PITCHWISE_NV double __nv_powi(double a, int b) { return __nv_pow(a, b); }
PITCHWISE_NV double __nv_sinpi(double a) {
  const double whole = __nv_rint(a);
  const double rest = a - whole;
  if (rest == 0) return __nv_copysign(0, a);
  const double sine = __nv_sin(PITCHWISE_PI * rest);
  return __nv_rint(whole / 2) * 2 == whole ? sine : -sine;
}
PITCHWISE_NV double __nv_cospi(double a) {
  const double rest = __nv_fabs(a - 2 * __nv_rint(a / 2));
  return rest < 0.25 ? __nv_cos(PITCHWISE_PI * rest) : __nv_sin(PITCHWISE_PI * (0.5 - rest));
}
PITCHWISE_NV void __nv_sincospi(double a, double* sine, double* cosine) {
  *sine = __nv_sinpi(a);
  *cosine = __nv_cospi(a);
}
/* The second term makes up for the rounding of the argument, which the far tail magnifies. */
PITCHWISE_NV double __nv_normcdf(double a) {
  const double x = __nv_dmul_rn(-a, PITCHWISE_ROOT_OF_HALF);
  if (!(x > 0 && x < 30)) return __nv_erfc(x) / 2;
  const double lost = __nv_fma(-a, PITCHWISE_ROOT_OF_HALF, -x) + a * 4.833646656726457e-17;
  return (__nv_erfc(x) - lost * PITCHWISE_SLOPE_OF_ERF * __nv_exp(-x * x)) / 2;
}

PITCHWISE_NV float __nv_rsqrtf(float a) { return __nvvm_rsqrt_approx_f(a); }
PITCHWISE_NV float __nv_frsqrt_rn(float a) { return __nv_rsqrt(a); }

PITCHWISE_NV float __nv_powif(float a, int b) { return __nv_pow(a, b); }
PITCHWISE_NV float __nv_sinpif(float a) { return __nv_sinpi(a); }
PITCHWISE_NV float __nv_cospif(float a) { return __nv_cospi(a); }
PITCHWISE_NV void __nv_sincospif(float a, float* sine, float* cosine) {
  *sine = __nv_sinpi(a);
  *cosine = __nv_cospi(a);
}
PITCHWISE_NV float __nv_normcdff(float a) { return __nv_erfc(-a * PITCHWISE_ROOT_OF_HALF) / 2; }

/* __expf and its like give the accurate results. */
PITCHWISE_NV float __nv_fast_sinf(float a) { return __nv_sinf(a); }
PITCHWISE_NV float __nv_fast_cosf(float a) { return __nv_cosf(a); }
PITCHWISE_NV float __nv_fast_tanf(float a) { return __nv_tanf(a); }
PITCHWISE_NV float __nv_fast_expf(float a) { return __nv_expf(a); }
PITCHWISE_NV float __nv_fast_exp10f(float a) { return __nv_exp10f(a); }
PITCHWISE_NV float __nv_fast_logf(float a) { return __nv_logf(a); }
PITCHWISE_NV float __nv_fast_log2f(float a) { return __nv_log2f(a); }
PITCHWISE_NV float __nv_fast_log10f(float a) { return __nv_log10f(a); }
PITCHWISE_NV float __nv_fast_powf(float a, float b) { return __nv_exp2f(b * __nv_log2f(a)); }
PITCHWISE_NV void __nv_fast_sincosf(float a, float* sine, float* cosine) {
  __nv_sincosf(a, sine, cosine);
}
PITCHWISE_BINARY(fast_fdividef, "div.approx.f32", float, "f")

#undef PITCHWISE_SLOPE_OF_ERF
#undef PITCHWISE_ROOT_OF_HALF
#undef PITCHWISE_PI
#undef PITCHWISE_EXACT
#undef PITCHWISE_EXTREMES
#undef PITCHWISE_ARITHMETIC
#undef PITCHWISE_TERNARY
#undef PITCHWISE_BINARY
#undef PITCHWISE_UNARY
#undef PITCHWISE_ROUNDED
#undef PITCHWISE_NV
