// Distances to a scene of virtual shapes, joined recursively and shaded through a function pointer.
#include <cstdio>
#include <cstdlib>
#include <new>

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)
#define BOTH __host__ __device__

struct Shape {
  BOTH virtual ~Shape() {}
  BOTH virtual float distance(float2 p) const = 0;
};

struct Circle : Shape {
  float2 centre;
  BOTH explicit Circle(float2 c) : centre(c) {}
  BOTH float distance(float2 p) const override {
    return hypotf(p.x - centre.x, p.y - centre.y) - 3;
  }
};

struct Floor final : Shape {
  BOTH float distance(float2 p) const override { return p.y - 1; }
};

struct Scene {
  static constexpr int kShapes = 5;
  alignas(Circle) char storage[kShapes][sizeof(Circle)];
  Shape* shapes[kShapes];
  BOTH void build() {
    shapes[0] = new (storage[0]) Floor;
    for (int i = 1; i < kShapes; i++) shapes[i] = new (storage[i]) Circle({6.f * i, 5.f * i});
  }
  BOTH float nearest(float2 p, int from = 0, int to = kShapes) const {
    if (to - from == 1) return shapes[from]->distance(p);
    return fminf(nearest(p, from, (from + to) / 2), nearest(p, (from + to) / 2, to));
  }
};

using Shader = float (*)(float);
BOTH float glow(float d) { return expf(-fabsf(d)); }
__device__ Shader device_glow = glow;

__global__ void build(Scene* scene) { scene->build(); }

__global__ void render(const Scene* scene, Shader shade, float* image) {
  image[blockIdx.x * 32 + threadIdx.x] =
      shade(scene->nearest(make_float2(threadIdx.x, blockIdx.x)));
}

__global__ void destroy(Scene* scene) { scene->shapes[threadIdx.x]->~Shape(); }

int main() {
  Scene host, *scene;
  Shader shade;
  float result[32 * 32], *image;
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  CHECK(cudaMalloc(&scene, sizeof host));
  CHECK(cudaMalloc(&image, sizeof result));
  CHECK(cudaMemcpyFromSymbol(&shade, device_glow, sizeof shade));
  build<<<1, 1>>>(scene);
  render<<<32, 32>>>(scene, shade, image);
  destroy<<<1, Scene::kShapes>>>(scene);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(result, image, sizeof result, cudaMemcpyDeviceToHost));
  host.build();
  int wrong = 0;
  for (int i = 0; i < 32 * 32; i++)
    wrong += !(fabsf(result[i] - glow(host.nearest(make_float2(i % 32, i / 32)))) < 1e-5f);
  CHECK(cudaFree(scene));
  CHECK(cudaFree(image));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
