"""Ordinary CUDA programs give right results, and the checker says the right thing of them."""

import json
from pathlib import Path

from support import EXAMPLES, HERE, PROGRAMS, SourceTest, main


def line_of(path, text):
    (number,) = (n for n, line in enumerate(path.read_text().splitlines(), 1) if text in line)
    return number


class Programs(SourceTest):
    def test_are_right_and_clean(self):
        for program in PROGRAMS:
            with self.subTest(program.name):
                output = self.pitchwise("check", program)
                self.assertIn("pitchwise: clean", output)
                if program.stem == "intrinsics":
                    self.assertIn("thread 0 has 2.0\n", output)

    def test_maths_is_as_accurate_without_sleef(self):
        self.pitchwise("run", HERE / "programs/maths.cu", PITCHWISE_SLEEF="/none")

    def test_a_managed_variable_is_one_for_all_devices(self):
        self.pitchwise("check", "--devices", "2", HERE / "programs/variables.cu")

    def test_a_source_is_compiled_for_the_capability_that_the_device_reports(self):
        self.write(
            "arch.cu",
            '__global__ void say() {\n#ifdef __CUDA_ARCH__\n  printf("%d\\n", __CUDA_ARCH__);\n'
            "#endif\n}\nint main() { cudaDeviceProp all; cudaGetDeviceProperties(&all, 0);\n"
            '  printf("%d.%d ", all.major, all.minor); say<<<1, 1>>>(); cudaDeviceSynchronize(); }',
        )
        for capability, compiled in (("6.1", 610), ("9.0", 800)):
            output = self.pitchwise("run", "--capability", capability, "arch.cu")
            self.assertIn(f"{capability} {compiled}", output)
        output = self.pitchwise("run", "--capability", "75", "arch.cu", status=2)
        self.assertIn("not one of these compute capabilities: 6.1", output)

    def test_loops_with_maths_are_vectorised(self):
        self.write(
            "wave.cu",
            "__global__ void wave(float* p) { p[threadIdx.x] = expf(sinf(p[threadIdx.x])); }\n"
            "int main() { float* p; cudaMalloc(&p, 1024); wave<<<1, 256>>>(p); cudaFree(p); }\n",
        )
        if " avx2 " not in Path("/proc/cpuinfo").read_text():
            self.skipTest("the vector forms need AVX2")
        self.pitchwise("run", "wave.cu", PITCHWISE_DUMP_IR="wave.ll")
        self.assertRegex(self.read("wave.ll"), r"call <\d+ x float> @host")

    def test_failures_have_their_codes_and_a_refused_kernel_stops_no_other(self):
        output = self.pitchwise("run", HERE / "errors.cu")
        self.assertRegex(output, "refused.* cannot run: .*defined_nowhere.* has no body")

    def test_a_race_is_told_by_the_programs_own_calls_and_lines(self):
        self.assertIn("y[999] = 2997", self.pitchwise("check", EXAMPLES / "saxpy.cu"))
        racing = EXAMPLES / "saxpy_race.cu"
        output = self.pitchwise("check", "--json", "findings.json", racing, status=66)
        for text in ("cudaMemcpyAsync", "saxpy<<<", "y[i] ="):
            self.assertIn(f"saxpy_race.cu:{line_of(racing, text)}", output)
        self.assertIn("cudaMemcpyAsync", output)
        self.assertNotRegex((self.folder / "findings.json").read_text(), "stub|toolkit")
        findings = json.loads((self.folder / "findings.json").read_text())["findings"]
        self.assertIn("race", [finding["kind"] for finding in findings])

    def test_a_bad_atomic_is_at_the_line_that_calls_it(self):
        self.write(
            "bins.cu",
            "__global__ void count(int* bins) {\n  atomicAdd(bins + threadIdx.x, 1);\n}\n"
            "int main() { int* bins; cudaMalloc(&bins, 16); cudaMemset(bins, 0, 16);\n"
            "  count<<<1, 5>>>(bins); cudaFree(bins); }\n",
        )
        self.assertIn("bins.cu:2", self.pitchwise("check", "bins.cu", status=66))

    def test_the_per_thread_stream_does_not_wait_for_others(self):
        self.write(
            "default.cu",
            "__global__ void set(int* p) { *p = 1; }\n"
            "int main() { int* p; cudaStream_t s; cudaMalloc(&p, 4); cudaStreamCreate(&s);\n"
            "  cudaMemsetAsync(p, 0, 4, s); set<<<1, 1>>>(p);\n"
            "  cudaDeviceSynchronize(); cudaFree(p); }\n",
        )
        for stream, status in (("legacy", 0), ("per-thread", 66)):
            self.pitchwise("cc", "--default-stream", stream, "default.cu")
            self.pitchwise("check", "./a.out", status=status)


main()
