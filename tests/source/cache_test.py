"""The cache of compiled kernels: it is used, and whatever is wrong with it changes no result."""

import subprocess

from support import SourceTest, main

# A variable, printf and a maths function lie at other addresses in each run.
PROGRAM = """
#include <cstdio>
__device__ float base = 2;
template <int N> __global__ void show() { printf("%.0f\\n", powf(base, N)); }
int main() { show<3><<<1, 1>>>(); show<4><<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""


class Cache(SourceTest):
    def setUp(self):
        super().setUp()
        self.write("show.cu", PROGRAM)
        self.pitchwise("cc", "show.cu")
        self.cache = self.folder / "cache"

    def run_program(self, **settings):
        output = self.execute("./a.out", **{"PITCHWISE_CACHE": str(self.cache)} | settings)
        self.assertEqual(output, "8\n16\n")
        return {path: path.stat().st_ino for path in self.cache.glob("kernels/*/*")}

    def test_entries_are_used_again_and_damaged_ones_replaced(self):
        first = self.run_program()
        self.assertEqual(len(first), 2)
        self.assertEqual((self.cache / "kernels").stat().st_mode & 0o777, 0o700)
        self.assertEqual(self.run_program(), first)

        one, other = first
        whole = one.read_bytes()
        for damaged in (b"", whole[:-9], whole[:200] + b"?" + whole[201:], other.read_bytes()):
            one.write_bytes(damaged)
            self.run_program()
            self.assertEqual(one.read_bytes(), whole)

        command = ["./a.out"]
        settings = {"PITCHWISE_CACHE": str(self.folder / "busy")}
        children = [
            subprocess.Popen(command, cwd=self.folder, env=settings, stdout=subprocess.PIPE)
            for _ in range(6)
        ]
        self.assertEqual([child.communicate()[0] for child in children], [b"8\n16\n"] * 6)

    def test_it_keeps_to_its_size_and_to_folders_of_its_own(self):
        self.assertEqual(self.run_program(PITCHWISE_CACHE="off"), {})
        self.assertEqual(self.run_program(PITCHWISE_CACHE="/dev/null/none"), {})
        self.assertEqual(self.run_program(PITCHWISE_CACHE_SIZE="1K"), {})

        (self.cache / "kernels").chmod(0o777)
        self.assertEqual(self.run_program(), {})
        (self.cache / "kernels").chmod(0o700)

        for digit in "0123456789abcdef":
            (self.cache / "kernels" / digit).mkdir()
            (self.cache / "kernels" / digit / "old").write_bytes(bytes(1 << 16))
        entries = self.run_program(PITCHWISE_CACHE_SIZE="1M")
        new = [path for path in entries if path.name != "old"]
        self.assertEqual(len(new), 2)
        self.assertFalse(any((path.parent / "old").exists() for path in new))


main()
