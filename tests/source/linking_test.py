"""Device code that is linked across files."""

from support import SourceTest, main

SHARED = """
#include <cstdio>
extern __constant__ int scale;
extern __managed__ int result;
__device__ int outer(int);
__device__ int inner(int);
template <class T> __device__ T twice(T);
template <class T> __global__ void store(T value) { result = value; }
// Each file has its own of these.
static __device__ int own = OWN;
static __global__ void add_own() { result += own; }
"""
FILES = {
    "main.cu": """
#define OWN 1000
#include "shared.h"
void add_other();
__global__ void nothing();
__global__ void compute() { result += outer(1); }
int main() {
  const int three = 3;
  cudaMemcpyToSymbol(scale, &three, sizeof(three));
  store<<<1, 1>>>(0);
  compute<<<1, 1>>>();
  add_own<<<1, 1>>>();
  add_other();
  nothing<<<1, 1>>>();
  const cudaError_t error = cudaGetLastError();
  cudaDeviceSynchronize();
  printf("%d %d\\n", error, result);
}""",
    "outer.cu": """
#define OWN 20000
#include "shared.h"
__constant__ int scale;
__managed__ int result;
__device__ int outer(int i) { return inner(twice(i)) * scale; }
__global__ void nothing() {}
void unused() { store<<<1, 1>>>(1); }
void add_other() { add_own<<<1, 1>>>(); }""",
    # The host has no use for this file, so only the device's names can draw it from a library.
    "inner.cu": """
template <class T> __device__ T twice(T a) { return a + a; }
template __device__ int twice(int);
__device__ int inner(int i) { return i + 5; }""",
}
LINK = r"""
#include <cuda.h>
#include <stdio.h>
int main(void) {
  CUcontext context; CUlinkState link; CUmodule module; CUfunction compute; CUdeviceptr at;
  void* image; int result = 0;
  cuInit(0);
  cuCtxCreate(&context, 0, 0);
  cuLinkCreate(0, 0, 0, &link);
  cuLinkAddFile(link, CU_JIT_INPUT_PTX, "main.ptx", 0, 0, 0);
  cuLinkAddFile(link, CU_JIT_INPUT_OBJECT, "outer.o", 0, 0, 0);
  cuLinkAddFile(link, CU_JIT_INPUT_LIBRARY, "libinner.a", 0, 0, 0);
  printf("%d ", cuLinkAddFile(link, CU_JIT_INPUT_OBJECT, "link.c", 0, 0, 0));
  printf("%d ", cuLinkAddFile(link, CU_JIT_INPUT_PTX, "missing", 0, 0, 0));
  cuLinkComplete(link, &image, 0);
  cuModuleLoadData(&module, image);
  cuModuleGetGlobal(&at, 0, module, "scale");
  cuMemsetD32(at, 3, 1);
  cuModuleGetFunction(&compute, module, "_Z7computev");
  cuLaunchKernel(compute, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0);
  cuModuleGetGlobal(&at, 0, module, "result");
  cuMemcpyDtoH(&result, at, 4);
  printf("%d\n", result);
}
"""
BAD_ACCESS = """__device__ void poke(int* p) {
  p[1] = 1;
}
"""


class Linking(SourceTest):
    def setUp(self):
        super().setUp()
        self.write("shared.h", SHARED)
        for name, text in FILES.items():
            self.write(name, text)

    def test_objects_and_static_libraries(self):
        self.pitchwise("cc", "-dc", *FILES)
        self.pitchwise("cc", "-lib", "outer.o", "inner.o", "-o", "libparts.a")
        self.pitchwise("cc", "-dlink", "main.o", "libparts.a", "-o", "link.o")
        self.pitchwise("cc", "main.o", "link.o", "-L.", "-lparts", "-lcudadevrt")
        output = self.pitchwise("check", "./a.out")
        self.assertIn("0 21021\n", output)
        self.assertIn("pitchwise: clean", output)

        self.pitchwise("cc", "main.o", "outer.o")
        self.assertRegex(self.execute("./a.out"), "compute.* cannot run: .* has no body")
        twice = self.pitchwise("cc", "main.o", "outer.o", "inner.o", "inner.o", status=1)
        self.assertRegex(twice, "multiple definition of .inner")

    def test_the_driver_links_objects_and_libraries(self):
        self.pitchwise("cc", "-dc", "outer.cu", "inner.cu")
        self.pitchwise("cc", "-lib", "inner.o", "-o", "libinner.a")
        self.pitchwise("cc", "-rdc=true", "-ptx", "main.cu")
        self.write("link.c", LINK)
        self.pitchwise("cc", "link.c", "-lcuda")
        self.assertRegex(self.execute("./a.out"), "^209 301 21\\n.*link.c has no relocatable PTX")

    def test_a_finding_names_the_file_of_the_function(self):
        self.write("poke.cu", BAD_ACCESS)
        self.write(
            "call.cu",
            "__device__ void poke(int*);\n__global__ void call(int* p) { poke(p); }\n"
            "int main() { int* p; cudaMalloc(&p, 4); call<<<1, 1>>>(p); cudaFree(p); }\n",
        )
        self.pitchwise("cc", "-rdc=true", "call.cu", "poke.cu")
        self.assertIn("poke.cu:2", self.pitchwise("check", "./a.out", status=66))

    def test_without_the_flag_files_may_use_the_same_names(self):
        text = "__device__ int x = {0};\n"
        text += "int read{0}() {{ int v; cudaMemcpyFromSymbol(&v, x, 4); return v; }}"
        self.write("one.cu", text.format(1))
        self.write(
            "two.cu", text.format(2) + "int read1(); int main() { return read1() * 10 + read2(); }"
        )
        self.pitchwise("cc", "one.cu", "two.cu")
        self.execute("./a.out", status=12)


main()
