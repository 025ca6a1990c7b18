"""`pitchwise cc`, and builds that find the toolkit."""

from support import SourceTest, main

KERNEL = """
template <class T> __global__ void store(T* out) { *out = VALUE; }
extern "C" int compute() {
  int *device, value = 0;
  cudaMalloc(&device, sizeof(int));
  store<<<1, 1>>>(device);
  cudaMemcpy(&value, device, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(device);
  return value;
}
"""
MAIN = """
#include <cuda_runtime.h>
#include <stdio.h>
int compute(void);
int main(void) {
  struct cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  printf("%d on %d\\n", compute(), device.major);
}
"""
LANE = """
__device__ int lane() { int i; asm("mov.u32 %0, %laneid;" : "=r"(i)); return i; }
"""
OLD_STYLE = r"""
#include <cooperative_groups/reduce.h>
#include <cuda_fp8.h>
#include "lane.cuh"
__global__ void show() {
  const auto index = threadIdx;
  if (index.x == 1) printf("<< <1, 2>> > %d %d\n", lane(), dim3(index).x);
}
int main() { show << <1, N >> > (); return cudaDeviceSynchronize(); }
"""
MACROS = r"""
#ifdef __SSE4_2__
#include <nmmintrin.h>
struct Pair { double first; int second; };
#else
struct Pair { float first; int second; };
#endif
__global__ void show(Pair pair) { printf("%d %d %d \" << <\n", pair.second, A, B); }
int main() { const char* url = "a://b"; show << <1, 1 >> > ({1, 7}); cudaDeviceSynchronize(); }
"""
LAMBDAS = """
template <class F> __global__ void call(F f) { f(); }
int main() {
#ifndef __CUDA_ARCH__
  [] {}();
#endif
  call<<<1, 1>>>([] __device__ {});
  call<<<1, 1>>>([] __device__ { printf("wrong"); });
  return cudaDeviceSynchronize() || cudaGetLastError();
}
"""
MANAGED_POINTER = """
__device__ int three = 3;
__managed__ int* p = &three;
__global__ void show() { printf(*p == 3 ? "right" : "wrong"); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize() || cudaGetLastError(); }
"""
OVERRUN = """__global__ void store(int* out) { out[1] = 1; }
int main() { int* one; cudaMalloc(&one, 4); store<<<1, 1>>>(one); cudaFree(one); }
"""
LATE_MACRO = "#define HIP_API_PER_THREAD_DEFAULT_STREAM\n#include <hip/hip_runtime.h>\n"
MAKEFILE = """
app: main.o kernel.o
\tnvcc $^ -o $@
kernel.o: kernel.cu
\t$(CUDA_HOME)/bin/nvcc -O2 -gencode arch=compute_80,code=sm_80 -DVALUE=7 -Xcompiler -Wall -c $<
test: app
\t./app
"""
CMAKE = """
cmake_minimum_required(VERSION 3.22)
project(app C CUDA)
find_package(CUDAToolkit 12 REQUIRED)
add_library(kernel kernel.cu)
target_compile_definitions(kernel PRIVATE VALUE=7)
add_executable(app main.c)
target_link_libraries(app kernel CUDA::cudart)
"""


CMAKE_HIP = """
cmake_minimum_required(VERSION 3.22)
project(app C HIP)
find_package(hip 5 REQUIRED)
add_library(kernel kernel.hip)
target_compile_definitions(kernel PRIVATE VALUE=7)
add_executable(app main.c)
target_link_libraries(app kernel hip::host)
"""


class Command(SourceTest):
    def setUp(self):
        super().setUp()
        self.write("kernel.cu", KERNEL)
        self.write("main.c", MAIN)

    def test_a_program_runs_by_itself(self):
        self.pitchwise("cc", "-O2", "-D", "VALUE=7", "main.c", "kernel.cu", "-o", "my app")
        self.assertEqual(self.execute("./my app"), "7 on 8\n")

    def test_libraries_options_files_and_dependencies(self):
        self.write("flags", "\ufeff-DVALUE='3 + 4'\r\n-Xcompiler=-fPIC,-Wall\r\n")
        self.pitchwise("cc", "-optf", "flags", "-c", "kernel.cu", "-MD", "-MF", "k.d", "-MT", "k")
        self.assertRegex((self.folder / "k.d").read_text(), "^k: kernel.cu")
        for flag, library in (("-lib", "libk.a"), ("-shared", "libk.so")):
            self.pitchwise("cc", flag, "kernel.o", "-o", library)
            self.pitchwise("cc", "main.c", "-L.", "-lk", "-Xlinker", "-rpath,.")
            self.assertEqual(self.execute("./a.out"), "7 on 8\n")

    def test_the_newest_architecture_that_the_device_runs_is_used(self):
        codes = [f"-gencode=arch=compute_{n},code=sm_{n}" for n in (52, 75, 90)]
        self.pitchwise("cc", *codes, "-DVALUE=__CUDA_ARCH__", "-ptx", "kernel.cu")
        self.assertRegex((self.folder / "kernel.ptx").read_text(), r"\b750;")

    def test_spellings_that_only_nvcc_takes(self):
        self.write("lane.cuh", LANE)
        self.write("old.cu", OLD_STYLE)
        output = self.pitchwise("cc", "-DT=int", "-DN=2", "-t4", "--run", "old.cu")
        self.assertEqual(output, "<< <1, 2>> > 1 1\n")

    def test_a_kernels_file_keeps_its_name_in_a_report(self):
        self.write('josé "2".cu', OVERRUN)
        output = self.pitchwise("check", 'josé "2".cu', status=66)
        self.assertRegex(output, r'st\.global\S* at .*josé "2"\.cu:1\n')

    def test_both_passes_see_the_same_macros(self):
        self.write("macros.cu", MACROS)
        self.pitchwise("cc", "-DA=1,B=(2,3)", "-Xcompiler", "-msse4.2", "macros.cu")
        self.assertEqual(self.execute("./a.out"), '7 1 3 " << <\n')

    def test_what_would_run_wrongly_is_refused(self):
        for name, text, message in (
            ("lambdas.cu", LAMBDAS, "count the lambdas"),
            ("pointer.cu", MANAGED_POINTER, "variable p holds an address"),
            ("stream.hip", LATE_MACRO, "in place of the #define"),
        ):
            self.write(name, text)
            output = self.pitchwise("run", name, status=1)
            self.assertIn(message, output)
            self.assertNotIn("wrong", output)

    def test_headers_are_silent_under_gcc(self):
        headers = [
            "cuda.h",
            "cuda_runtime.h",
            "cuComplex.h",
            "cuda_fp16.h",
            "nvrtc.h",
            "nvToolsExt.h",
        ]
        for names in (headers, ["hip/hip_runtime.h", "hip/hiprtc.h", "hip/hip_fp16.h"]):
            self.write("all.c", "".join(f"#include <{name}>\n" for name in names))
            flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only", "all.c"]
            self.pitchwise("run", "--toolkit", "gcc", "-std=c99", *flags)
            self.pitchwise("run", "--toolkit", "g++", "-std=c++11", *flags)

    def test_openmp_with_a_link_that_names_gccs(self):
        pragma = "#pragma omp parallel num_threads(3) reduction(+: n)"
        self.write("team.cu", f"int main() {{ int n = 0;\n{pragma}\n++n; return n; }}")
        self.pitchwise("cc", "-Xcompiler", "-fopenmp", "-c", "team.cu")
        self.pitchwise("cc", "team.o", "-lgomp")
        self.execute("./a.out", status=3)

    def test_make(self):
        self.write("Makefile", MAKEFILE)
        output = self.pitchwise("check", "--toolkit", "--", "make", "test")
        self.assertIn("7 on 8\n", output)
        self.assertIn("pitchwise: clean", output)

    def test_cmake(self):
        self.folder = self.folder.rename(self.folder.with_name("plain"))
        self.write("CMakeLists.txt", CMAKE)
        self.pitchwise("run", "--toolkit", "--", "cmake", "-G", "Ninja", "-B", "build")
        self.pitchwise("run", "--toolkit", "--", "cmake", "--build", "build")
        self.assertIn("7 on 8\n", self.pitchwise("check", "--toolkit", "build/app"))

    def test_the_toolkit_is_found_only_when_asked_for(self):
        self.assertNotIn("toolkit", self.pitchwise("env"))
        for tool in ("nvcc", "ptxas", "hipcc", "amdclang++"):
            version = self.pitchwise("run", "--toolkit", tool, "--version")
            self.assertRegex(version, "^This is Pitchwise")

    def test_preprocessing_as_frameworks_ask_for_it(self):
        text = self.pitchwise("cc", "--preprocess", "-DVALUE=4711", "kernel.cu")
        self.assertIn("4711", text)
        ask = "hipcc -x hip -E -v /dev/null 2>&1 >/dev/null"
        folders = self.pitchwise("run", "--toolkit", "--", "sh", "-c", ask)
        self.assertRegex(folders, r"(?s)search starts here:.*toolkit/include\n.*End of search list")

    def test_ptxas_passes_its_input_on(self):
        self.pitchwise("cc", "-DVALUE=7", "-ptx", "kernel.cu")
        flags = ["-lineinfo", "-v", "--opt-level", "0", "--gpu-name=sm_80", "kernel.ptx", "-o", "k"]
        self.pitchwise("run", "--toolkit", "ptxas", *flags, PITCHWISE_CLANG="/none")
        self.assertEqual(self.read("k"), self.read("kernel.ptx") + "\0")

    def test_cmake_with_hip(self):
        self.folder = self.folder.rename(self.folder.with_name("plain"))
        self.write("CMakeLists.txt", CMAKE_HIP)
        self.write("kernel.hip", "#include <hip/hip_runtime.h>" + KERNEL.replace("cuda", "hip"))
        main = MAIN.replace("cuda_runtime", "hip/hip_runtime_api")
        self.write(
            "main.c", main.replace("cudaDeviceProp", "hipDeviceProp_t").replace("cuda", "hip")
        )
        self.pitchwise("run", "--toolkit", "--", "cmake", "-G", "Ninja", "-B", "build")
        self.pitchwise("run", "--toolkit", "--", "cmake", "--build", "build")
        self.assertEqual(self.execute("build/app"), "7 on 8\n")

    def test_an_executable_with_a_sources_name_runs_as_it_is(self):
        self.write("script.cu", "#!/bin/sh\necho ran\n")
        (self.folder / "script.cu").chmod(0o755)
        self.assertEqual(self.pitchwise("run", "./script.cu"), "ran\n")

    def test_bad_input_gets_its_cause(self):
        self.write("old.o", "\0.nvFatBinSegment\0")
        self.write("mixed.cu", "#include <hip/hip_runtime.h>\n")
        for arguments, status, message in (
            ("kernel.cu", 1, "kernel.cu:2:.*undeclared identifier 'VALUE'"),
            ("mixed.cu", 1, "being compiled as CUDA. Name it .hip"),
            ("kernel.cu --frobnicate", 2, "--frobnicate is not a flag"),
            ("kernel.cu -lcublas", 2, "-lcublas: Pitchwise has no stand-in"),
            ("a.hip -lrocblas", 2, "-lrocblas: Pitchwise has no stand-in"),
            ("a.hip -mwavefrontsize64", 2, "warps have 32 threads"),
            ("-c main.c kernel.cu -o both.o", 2, "there are 2 sources"),
            ("kernel.cu -o", 2, "-o needs a value"),
            ("old.o", 1, "old.o was made by NVIDIA's nvcc"),
        ):
            with self.subTest(arguments):
                self.assertRegex(self.pitchwise("cc", *arguments.split(), status=status), message)
        output = self.pitchwise("cc", "main.c", status=1, PATH="", PITCHWISE_CLANG="")
        self.assertIn("package clang-19", output)


main()
