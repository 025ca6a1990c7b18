// Textures of every format, shape and mode against the formulas of CUDA's guide; and surfaces.
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

#include "expect.cuh"

enum Shape { line, plane, volume, lines, planes };
constexpr int samples = 256;
constexpr float border[4] = {0.25f, 0.5f, 0.75f, 1};
std::mt19937 generator(1);

// Layers are counted by z.
template <class T>
__global__ void sample(T* out, cudaTextureObject_t texture, const float3* places, Shape shape) {
  const float3 at = places[threadIdx.x];
  if (shape == line) out[threadIdx.x] = tex1D<T>(texture, at.x);
  if (shape == plane) tex2D(&out[threadIdx.x], texture, at.x, at.y);
  if (shape == volume) out[threadIdx.x] = tex3D<T>(texture, at.x, at.y, at.z);
  if (shape == lines) out[threadIdx.x] = tex1DLayered<T>(texture, at.x, (int)at.z);
  if (shape == planes)
    out[threadIdx.x] = threadIdx.x % 2 == 0 ? tex2DLayeredLod<T>(texture, at.x, at.y, (int)at.z, 0)
                                            : tex2DLayeredGrad<T>(texture, at.x, at.y, (int)at.z,
                                                                  float2{}, float2{});
}

struct Image {
  Shape shape;
  int channels;
  int extent[3];
  std::vector<float> values;
  cudaTextureDesc mode;

  // -1 for the border.
  int index_along(int axis, int index) const {
    const int size = extent[axis];
    if (mode.addressMode[axis] == cudaAddressModeBorder)
      return index >= 0 && index < size ? index : -1;
    if (!mode.normalizedCoords || mode.addressMode[axis] == cudaAddressModeClamp)
      return std::clamp(index, 0, size - 1);
    const int in_two = (index % (2 * size) + 2 * size) % (2 * size);
    return in_two < size || mode.addressMode[axis] == cudaAddressModeWrap ? in_two % size
                                                                          : 2 * size - 1 - in_two;
  }

  double expected(const float* at, int channel, int axis = 0, int offset = 0,
                  int stride = 1) const {
    const int axes = shape % 3 + 1;
    if (axis == axes) {
      const int layer = shape >= lines ? std::min((int)at[2], extent[2] - 1) : 0;
      return values[(offset + layer * stride) * channels + channel];
    }
    const auto texel = [&](double index) {
      const int held = index_along(axis, (int)index);
      return held < 0
                 ? border[channel]
                 : expected(at, channel, axis + 1, offset + held * stride, stride * extent[axis]);
    };
    const double x = at[axis] * (mode.normalizedCoords ? extent[axis] : 1.0);
    if (mode.filterMode == cudaFilterModePoint) return texel(std::floor(x));
    const double first = std::floor(x - 0.5);
    const double weight = std::round((x - 0.5 - first) * 256) / 256;
    return (1 - weight) * texel(first) + weight * texel(first + 1);
  }
};

template <class Stored>
float as_read(Stored value) {
  if constexpr (std::is_integral_v<Stored>) {
    return std::max(-1.0f, (float)value / std::numeric_limits<Stored>::max());
  } else {
    return (float)value;
  }
}

template <class Stored>
cudaArray_t make_array(Image& image) {
  const auto [width, height, depth] = image.extent;
  std::vector<Stored> stored(width * height * depth * image.channels);
  for (Stored& value : stored) {
    value = std::is_integral_v<Stored> ? (Stored)(int)generator()
                                       : (Stored)((int)(generator() % 512) / 128.0f - 2);
    image.values.push_back(as_read(value));
  }
  const int bits = 8 * sizeof(Stored);
  const cudaChannelFormatDesc format =
      cudaCreateChannelDesc(bits, image.channels > 1 ? bits : 0, image.channels > 2 ? bits : 0,
                            image.channels > 2 ? bits : 0,
                            !std::is_integral_v<Stored> ? cudaChannelFormatKindFloat
                            : std::is_signed_v<Stored>  ? cudaChannelFormatKindSigned
                                                        : cudaChannelFormatKindUnsigned);
  cudaArray_t array;
  OK(cudaMalloc3DArray(&array, &format,
                       make_cudaExtent(width, height > 1 ? height : 0, depth > 1 ? depth : 0),
                       image.shape >= lines ? cudaArrayLayered : 0));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr =
      make_cudaPitchedPtr(stored.data(), width * image.channels * sizeof(Stored), width, height);
  copy.dstArray = array;
  copy.extent = make_cudaExtent(width, height, depth);
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  return array;
}

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  return resource;
}

template <class Stored>
void test_format(Shape shape, int channels, float3* places, float4* results) {
  Image image{shape, channels, {7, shape % 3 > 0 ? 5 : 1, shape >= volume ? 3 : 1}};
  const cudaResourceDesc resource = resource_of(make_array<Stored>(image));
  for (int variant = 0; variant < 16; ++variant) {
    image.mode = {};
    for (int axis = 0; axis < 3; ++axis)
      image.mode.addressMode[axis] = (cudaTextureAddressMode)((variant + axis) % 4);
    image.mode.filterMode = (cudaTextureFilterMode)(variant / 4 % 2);
    image.mode.normalizedCoords = variant / 8;
    image.mode.readMode =
        std::is_integral_v<Stored> ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    std::copy_n(border, 4, image.mode.borderColor);
    // Odd multiples of a power of two: exact in a float, and never a tie or on an edge.
    const auto place = [&] {
      return (2 * (int)(generator() % 2048) - 2047) /
                 (image.mode.normalizedCoords ? 1024.0f : 128.0f) +
             1.0f / 4096;
    };
    for (int i = 0; i < samples; ++i)
      places[i] = make_float3(place(), place(), shape >= lines ? i % 4 : place());
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &image.mode, nullptr));
    sample<<<1, samples>>>(results, texture, places, shape);
    OK(cudaDestroyTextureObject(texture));
    finish();
    for (int i = 0; i < samples; ++i) {
      for (int channel = 0; channel < channels; ++channel)
        EXPECT(std::abs((&results[i].x)[channel] - image.expected(&places[i].x, channel)) < 1e-5);
    }
  }
  OK(cudaFreeArray(resource.res.array.array));
}

__global__ void fetch(short2* out, cudaTextureObject_t texture) {
  out[threadIdx.x] = tex1Dfetch<short2>(texture, (int)threadIdx.x - 1);
}

void test_linear_memory() {
  short2* data = managed<short2>(8);
  short2* out = managed<short2>(8);
  for (short i = 0; i < 8; ++i) data[i] = make_short2(i + 1, -i);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {data, cudaCreateChannelDesc<short2>(), 6 * sizeof(short2)};
  cudaTextureDesc mode = {};
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &mode, nullptr));
  fetch<<<1, 8>>>(out, texture);
  finish();
  for (int i = 0; i < 8; ++i) EXPECT(out[i].x == i % 7 && out[i].y == (i % 7 == 0 ? 0 : 1 - i));

  cudaResourceDesc told;
  OK(cudaGetTextureObjectResourceDesc(&told, texture));
  EXPECT(told.res.linear.devPtr == data && told.res.linear.desc.y == 16 &&
         told.res.linear.sizeInBytes == 24);
  OK(cudaDestroyTextureObject(texture));
  OK(cudaFree(data));
  OK(cudaFree(out));
}

__global__ void gather(uchar4* out, cudaTextureObject_t texture) {
  *out = tex2Dgather<uchar4>(texture, 2.25f, 1.25f, 1);
}

void test_pitched_memory_and_gathers() {
  uchar2* rows;
  size_t pitch;
  uchar2 given[3][5];
  for (int i = 0; i < 15; ++i) given[i / 5][i % 5] = make_uchar2(i, 100 + 10 * (i / 5) + i % 5);
  OK(cudaMallocPitch(&rows, &pitch, sizeof(given[0]), 3));
  OK(cudaMemcpy2D(rows, pitch, given, sizeof(given[0]), sizeof(given[0]), 3, cudaMemcpyDefault));
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {rows, cudaCreateChannelDesc<uchar2>(), 5, 3, pitch};
  cudaTextureDesc mode = {};
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &mode, nullptr));
  uchar4* out = managed<uchar4>(1);
  gather<<<1, 1>>>(out, texture);
  finish();
  EXPECT(out->x == 111 && out->y == 112 && out->z == 102 && out->w == 101);
  OK(cudaDestroyTextureObject(texture));
  OK(cudaFree(rows));
  OK(cudaFree(out));
}

template <class T>
__global__ void number_cells(cudaSurfaceObject_t surface) {
  T value = {};
  value.x = 1 + threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z;
  surf2DLayeredwrite(value, surface, threadIdx.x * sizeof(T), threadIdx.y, threadIdx.z,
                     cudaBoundaryModeZero);
}

template <class T>
__global__ void read_cells(int* out, cudaSurfaceObject_t surface) {
  T value;
  surf2DLayeredread(&value, surface, 2 * sizeof(T), 1, 1);
  out[0] = value.x;
  out[1] = surf2DLayeredread<T>(surface, 9 * sizeof(T), -1, 1, cudaBoundaryModeClamp).x;
  out[2] = surf2DLayeredread<T>(surface, 4 * sizeof(T), 0, 0, cudaBoundaryModeZero).x;
}

template <class T>
void test_surface() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaArray_t array;
  OK(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 3, 2),
                       cudaArrayLayered | cudaArraySurfaceLoadStore));
  const cudaResourceDesc resource = resource_of(array);
  cudaSurfaceObject_t surface;
  OK(cudaCreateSurfaceObject(&surface, &resource));
  int* out = managed<int>(3);
  number_cells<T><<<1, dim3(6, 4, 2)>>>(surface);
  read_cells<T><<<1, 1>>>(out, surface);
  finish();
  EXPECT(out[0] == 113 && out[1] == 104 && out[2] == 0);
  OK(cudaDestroySurfaceObject(surface));
  OK(cudaFreeArray(array));
  OK(cudaFree(out));
}

int main() {
  float3* places = managed<float3>(samples);
  float4* results = managed<float4>(samples);
  for (const Shape shape : {line, plane, volume, lines, planes}) {
    for (const int channels : {1, 2, 4}) {
      test_format<float>(shape, channels, places, results);
      test_format<__half>(shape, channels, places, results);
      test_format<unsigned char>(shape, channels, places, results);
      test_format<signed char>(shape, channels, places, results);
      test_format<unsigned short>(shape, channels, places, results);
      test_format<short>(shape, channels, places, results);
    }
  }
  OK(cudaFree(places));
  OK(cudaFree(results));
  test_linear_memory();
  test_pitched_memory_and_gathers();
  test_surface<uchar1>();
  test_surface<short1>();
  test_surface<float1>();
  test_surface<int2>();
  test_surface<float4>();
}
