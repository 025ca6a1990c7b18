// Floats of 16 and 8 bits: every value, every midpoint between two, and arithmetic in a kernel.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cmath>
#include <initializer_list>

#include "expect.cuh"

template <class Decode, class Encode>
void check_every_value(int sign, int overflow, int fraction, int bias, Decode decode,
                       Encode encode) {
  const auto value_of = [&](int bits) {
    const int exponent = bits >> fraction;
    const int digits = bits % (1 << fraction) + (exponent > 0 ? 1 << fraction : 0);
    return std::ldexp(digits, (exponent > 0 ? exponent : 1) - bias - fraction);
  };
  for (int bits = 0; bits < overflow; ++bits) {
    const double middle = (value_of(bits) + value_of(bits + 1)) / 2;
    EXPECT(decode(bits) == value_of(bits) && decode(bits | sign) == -value_of(bits));
    EXPECT(encode(-value_of(bits)) == (bits | sign) && encode(middle) == bits + bits % 2);
    EXPECT(encode(std::nextafter(middle, 0.0)) == bits &&
           encode(std::nextafter(middle, 1e300)) == bits + 1);
  }
  EXPECT(!std::isfinite(decode(overflow)) && std::isnan(decode(sign - 1)));
  EXPECT(encode(1e300) == overflow && encode(1e-300) == 0 && encode(NAN) == sign - 1);
}

__global__ void arithmetic(half2* pairs, half* sum, nv_bfloat16* coarse) {
  const half2 mine = __floats2half2_rn(threadIdx.x, 0.5f);
  pairs[threadIdx.x] = __hfma2(mine, mine, __shfl_xor_sync(~0u, mine, 1)) - __float2half2_rn(1);
  atomicAdd(sum, hsqrt(__low2half(mine) * __low2half(mine)));
  if (threadIdx.x == 1) *coarse = __float2bfloat16(256) + __float2bfloat16(threadIdx.x);
}

int main() {
  EXPECT((unsigned char)half(300.f) == 255 && (unsigned)half(-3.f) == 0 && (int)half(-2.5f) == -2);
  check_every_value(
      0x8000, 0x7c00, 10, 15, [](int bits) { return __half2float(__ushort_as_half(bits)); },
      [](double value) { return __half_as_ushort(__double2half(value)); });
  check_every_value(
      0x8000, 0x7f80, 7, 127, [](int bits) { return __bfloat162float(__ushort_as_bfloat16(bits)); },
      [](double value) { return __bfloat16_as_ushort(__double2bfloat16(value)); });
  for (const auto format : {__NV_E4M3, __NV_E5M2}) {
    const bool is_e4m3 = format == __NV_E4M3;
    check_every_value(
        0x80, is_e4m3 ? 0x7f : 0x7c, is_e4m3 ? 3 : 2, is_e4m3 ? 7 : 15,
        [=](int bits) { return __half2float(__nv_cvt_fp8_to_halfraw(bits, format)); },
        [=](double value) { return __nv_cvt_double_to_fp8(value, __NV_NOSAT, format); });
  }
  EXPECT(float(__nv_fp8_e4m3(1e9f)) == 448 && float(__nv_fp8_e5m2(-INFINITY)) == -57344);
  EXPECT(std::isinf(__half2float(__float2half(1e9f))));
  EXPECT(__half2float(__float2half_rz(1e9f)) == 65504 &&
         __half2float(__float2half_ru(2049)) == 2050);
  EXPECT(__half2float(__float2half_rd(-2049)) == -2050 &&
         __half2float(__float2half_rd(2049)) == 2048);

  half2* pairs = managed<half2>(32);
  half* sum = managed<half>(1);
  nv_bfloat16* coarse = managed<nv_bfloat16>(1);
  arithmetic<<<1, 32>>>(pairs, sum, coarse);
  finish();
  EXPECT(__low2float(pairs[6]) == 42 && __high2float(pairs[6]) == -0.25f);
  EXPECT(__half2float(*sum) == 496 && __bfloat162float(*coarse) == 256);
  OK(cudaFree(pairs));
  OK(cudaFree(sum));
  OK(cudaFree(coarse));
}
