"""Keeps the manual's code true.

manual.py follow PAGE            does what a reader would, in the current folder
manual.py fragments OUT PAGE...  writes the C and C++ fragments as one source file
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Block:
    page: Path
    line: int
    language: str
    text: str

    @property
    def file(self):
        """A whole program names its file in its first line."""
        name = re.match(r"(?://|#) ([\w/]+\.\w+)\n", self.text)
        return name and Path(name[1])


def blocks_of(page):
    text = page.read_text()
    for found in re.finditer(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        yield Block(page, text.count("\n", 0, found.start(2)) + 1, *found.groups())


def run(block, *command):
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600
    )
    if result.returncode != 0:
        sys.exit(f"{block.page}:{block.line}: status {result.returncode}\n{result.stdout}")
    print(f"  ok: {block.page.name}:{block.line}")
    return result.stdout


def follow(page):
    """Each line of a `text` block must be in the output of the commands before it."""
    output = ""
    for block in blocks_of(page):
        if block.file:
            block.file.parent.mkdir(exist_ok=True)
            block.file.write_text(block.text)
        elif block.language == "sh":
            output = run(block, "bash", "-ec", block.text)
        elif block.language == "python":
            output = run(block, "python", "-c", block.text)
        elif block.language == "text":
            for line in block.text.splitlines():
                if line not in output:
                    sys.exit(f"{page}:{block.line}: {line!r} is not in:\n{output}")


def fragments(pages):
    includes, functions = ['#include "given.hpp"\n'], []
    for block in (block for page in pages for block in blocks_of(page)):
        if block.language in ("c", "cpp") and not block.file:
            includes += re.findall(r"^#include.*\n", block.text, re.MULTILINE)
            body = re.sub(r"^#include.*", "", block.text, flags=re.MULTILINE)
            place = f'#line {block.line} "{block.page}"'
            functions.append(f"void fragment_{len(functions)}() {{\n{place}\n{body}}}\n")
    if not functions:
        sys.exit("these pages have no fragments")
    return "".join([*includes, "namespace given {\n", *functions, "}\n"])


if sys.argv[1] == "follow":
    follow(Path(sys.argv[2]))
else:
    Path(sys.argv[2]).write_text(fragments(map(Path, sys.argv[3:])))
