"""The toolkit's headers agree with the vendors', and NVIDIA's compiler takes the programs here."""

import json
import re
import sys
from pathlib import Path

from support import EXAMPLES, HERE, PROGRAMS, SourceTest, main

OURS = HERE.parents[1] / "toolkit/include"
VENDOR = Path(sys.argv[2])
PREAMBLE = "#include <cstddef>\n#include <cstdio>\n"
VECTORS = [
    f"{sign}{kind}{count}"
    for kind in ("char", "short", "int", "long", "longlong", "float", "double")
    for sign in (("",) if kind in ("float", "double") else ("", "u"))
    for count in (1, 2, 3, 4)
]


def facts_in(node, record=None):
    """Expressions for the values, sizes and offsets of what a syntax tree declares."""
    kind, name = node.get("kind"), node.get("name", "")
    if kind == "EnumConstantDecl" and re.match("cuda|CU|hip|HIP|NVRTC", name):
        yield name
    elif kind == "CXXRecordDecl" and node.get("completeDefinition"):
        is_ours = record is None and re.fullmatch(r"(cuda|CU|hip|HIP_[A-Z])\w+|dim3", name)
        if not is_ours:
            return
        # AMD's header renames this one by a macro.
        record = name if name == "hipDeviceProp_t" else f"{node['tagUsed']} {name}"
        yield from (f"sizeof({record})", f"alignof({record})")
    elif kind == "FieldDecl" and name and record:
        yield from (f"offsetof({record}, {name})", f"sizeof((({record}*)0)->{name})")
    for child in node.get("inner", []) if kind != "FunctionDecl" else []:
        yield from facts_in(child, record)


def calls_in(tree):
    """The names and types of the C functions of CUDA and HIP."""
    for block in tree["inner"]:
        for node in block.get("inner", []) if block.get("language") == "C" else []:
            if node["kind"] == "FunctionDecl" and re.match(
                "(cu|cuda|hip|nvrtc)[A-Z]", node["name"]
            ):
                yield node["name"], node["type"]["qualType"]


class Vendor(SourceTest):
    maxDiff = None

    def compare(self, headers, theirs, per_thread):
        """Layouts, numbers, signatures and linked names. Returns the calls that we declare."""
        includes = "".join(f"#include <{header}>\n" for header in headers)
        self.write("ours.cpp", includes)
        clang = ["clang++-19", "-w"]
        dump = ["-I", OURS, "-fsyntax-only", "-Xclang", "-ast-dump=json", "ours.cpp"]
        tree = json.loads(self.execute(*clang, *dump))
        facts = list(facts_in(tree))
        facts += [f"{what}({vector})" for vector in VECTORS for what in ("sizeof", "alignof")]
        macros = self.execute(*clang, "-I", OURS, "-E", "-dM", "ours.cpp")
        facts += re.findall(
            r"#define ((?:cuda|hip)[A-Z]\w+|(?:CU|HIP_LAUNCH)_\w+|CUDA\w*_VERSION) .", macros
        )
        self.assertGreater(len(facts), 800)
        calls = dict(calls_in(tree))

        body = [f'printf("%s %lld\\n", "{fact}", (long long)({fact}));' for fact in facts]
        self.write("facts.cpp", includes + PREAMBLE + "int main() {" + "\n".join(body) + "}")
        # A cast picks among overloads, and fails unless the vendor has this very signature.
        picked = [f"(void*)static_cast<Pointer<{kind}>>({call})" for call, kind in calls.items()]
        pointers = (
            "template <class T> using Pointer = T*;\nvoid* all[] = {" + ",\n".join(picked) + "};"
        )
        self.write("names.cpp", includes + pointers)
        results = []
        for include in (["-I", OURS], theirs):
            self.execute(*clang, *include, "facts.cpp")
            lines = self.execute("./a.out").splitlines()
            for stream in ("-DLEGACY", per_thread):
                self.execute(*clang, *include, stream, "-c", "names.cpp")
                lines += [stream + line for line in self.execute("nm", "-u", "names.o").split()]
            results.append(set(lines))
        self.assertEqual(sorted(results[0] ^ results[1]), [])
        return calls

    def test_cuda(self):
        theirs = ["-I", VENDOR / "cuda12", "-I", VENDOR / "nvcc/include", "-I", VENDOR / "nvrtc"]
        headers = ["cuda.h", "cuda_runtime_api.h", "nvrtc.h"]
        calls = self.compare(headers, theirs, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM")
        entries = (HERE.parents[1] / "src/abi/cudart/entries.def").read_text()
        supported = re.findall(r"^(?:RUNS|PLAIN|QUERY|DIRECT)\((cuda[A-Za-z0-9]+),", entries, re.M)
        self.assertEqual(set(supported) - set(calls), {"cudaProfilerStart", "cudaProfilerStop"})

    def test_hip(self):
        theirs = ["-I", VENDOR / "hip7", "-D__HIP_PLATFORM_AMD__"]
        calls = self.compare(
            ["hip/hip_runtime_api.h"], theirs, "-DHIP_API_PER_THREAD_DEFAULT_STREAM"
        )
        self.assertGreater(len(calls), 300)

    def test_nvcc_takes_the_programs(self):
        projects = sorted((HERE / "projects").rglob("*.cu"))
        flags = "-arch=sm_80 --extended-lambda --expt-relaxed-constexpr -rdc=true -ptx -o /dev/null"
        for program in [*PROGRAMS, *projects, EXAMPLES / "saxpy.cu"]:
            if program.suffix != ".cu":
                continue
            with self.subTest(program.name):
                self.execute(
                    VENDOR / "nvcc/bin/nvcc", *flags.split(), "-I", VENDOR / "nvrtc", program
                )


if not (VENDOR / "nvrtc").is_dir():
    print("skipped: scripts/vendor-headers has not fetched NVIDIA's headers")
    sys.exit(77)
main()
