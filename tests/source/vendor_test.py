"""The toolkit's headers agree with NVIDIA's, and NVIDIA's compiler takes the programs here."""

import json
import re
import sys
from pathlib import Path

from support import EXAMPLES, HERE, PROGRAMS, SourceTest, main

OURS = HERE.parents[1] / "toolkit/include"
VENDOR = Path(sys.argv[2])
PREAMBLE = """
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <math_constants.h>
#include <cstddef>
#include <cstdio>
#include <typeinfo>
"""


def facts_in(node, record=None):
    """Expressions for the values, sizes and offsets of what a syntax tree declares."""
    kind, name = node.get("kind"), node.get("name", "")
    if kind == "EnumConstantDecl" and re.match("cuda|CU", name):
        yield name
    elif kind == "CXXRecordDecl" and node.get("completeDefinition"):
        is_ours = record is None and re.fullmatch(r"(cuda|CU)\w+|[a-z]+[1-4]", name)
        if not is_ours:
            return
        record = f"{node['tagUsed']} {name}"
        yield from (f"sizeof({record})", f"alignof({record})")
    elif kind == "FieldDecl" and name:
        yield from (f"offsetof({record}, {name})", f"sizeof((({record}*)0)->{name})")
    for child in node.get("inner", []) if kind != "FunctionDecl" else []:
        yield from facts_in(child, record)


class Vendor(SourceTest):
    maxDiff = None

    def test_layouts_numbers_and_signatures(self):
        self.write("ours.cpp", "#include <cuda.h>\n#include <cuda_runtime_api.h>\n")
        clang = ["clang++-19", "-w"]
        dump = ["-I", OURS, "-fsyntax-only", "-Xclang", "-ast-dump=json", "ours.cpp"]
        facts = list(facts_in(json.loads(self.execute(*clang, *dump))))
        text = "".join(
            header.read_text() for header in OURS.glob("*.h") if "profiler" not in header.name
        )
        facts += re.findall(r"#define (cuda[A-Z]\w+|CU_\w+|\w+_VERSION) ", text)
        calls = re.findall(r"PITCHWISE_C [\w *]+?\s(cu\w+)\(", text)
        self.assertGreater(len(facts), 1400)
        self.assertGreater(len(calls), 250)

        body = [f'printf("%s %lld\\n", "{fact}", (long long)({fact}));' for fact in facts]
        body += [f'printf("{call} %s\\n", typeid({call}).name());' for call in calls]
        self.write("facts.cpp", PREAMBLE + "int main() {" + "\n".join(body) + "}")
        self.write(
            "names.cpp",
            PREAMBLE + "void* all[] = {" + ",".join(f"(void*){c}" for c in calls) + "};",
        )
        results = []
        for include in (["-I", OURS], ["-I", VENDOR / "cuda12", "-I", VENDOR / "nvcc/include"]):
            self.execute(*clang, *include, "facts.cpp")
            lines = self.execute("./a.out").splitlines()
            for stream in ("-DLEGACY", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"):
                self.execute(*clang, *include, stream, "-c", "names.cpp")
                lines += [stream + line for line in self.execute("nm", "-u", "names.o").split()]
            results.append(set(lines))
        self.assertEqual(sorted(results[0] ^ results[1]), [])

    def test_nvcc_takes_the_programs(self):
        for program in [*PROGRAMS, EXAMPLES / "saxpy.cu"]:
            with self.subTest(program.name):
                flags = "-arch=sm_80 --extended-lambda --expt-relaxed-constexpr -ptx -o /dev/null"
                self.execute(VENDOR / "nvcc/bin/nvcc", *flags.split(), program)


if not (VENDOR / "cuda12").is_dir():
    print("skipped: scripts/vendor-headers has not fetched NVIDIA's headers")
    sys.exit(77)
main()
