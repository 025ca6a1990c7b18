"""Copies the shared libraries that a wheel needs into it. Usage: bundle.py PREFIX PATCHELF LIBDW.

Each gets a name of its own, since the loader would otherwise hand our version to all in a process
that ask for the system's, or theirs to us.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# Every Linux system has these, and a process can have only one C and C++ runtime.
SYSTEM = re.compile(r"ld-linux.*|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|z)\.so.*")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def is_binary(file: Path) -> bool:
    if not file.is_file() or file.is_symlink():
        return False
    with file.open("rb") as content:
        return content.read(4) == b"\x7fELF"


def copyright_of(library: Path) -> Path | None:
    """The notice of the Debian package that has the library."""
    if shutil.which("dpkg-query") is None:
        return None
    query = ["dpkg-query", "--search", f"*/{library.resolve().name}"]
    owner = subprocess.run(query, capture_output=True, text=True).stdout.partition(":")[0]
    notice = Path("/usr/share/doc", owner, "copyright")
    return notice if owner and notice.exists() else None


class Bundle:
    def __init__(self, prefix: Path, patchelf: str) -> None:
        self.folder = prefix / "lib" / "bundled"
        self.folder.mkdir()
        self.patchelf = patchelf
        self.own = [file for file in prefix.parent.rglob("*") if is_binary(file)]

    def add(self, library: Path, name: str | None = None) -> str:
        """Copies a library with all that it needs, and returns its new name."""
        digest = hashlib.sha256(library.read_bytes()).hexdigest()[:8]
        soname = library.name.replace(".so", f"-{digest}.so", 1)
        copy = self.folder / (name or soname)
        if not copy.exists():
            shutil.copyfile(library, copy)
            output_of(self.patchelf, "--set-soname", soname, copy)
            self.relink(copy, original=library)
            if notice := copyright_of(library):
                shutil.copyfile(notice, self.folder / f"{library.name}.copyright")
        return copy.name

    def relink(self, file: Path, original: Path) -> None:
        own_names = {own.name for own in self.own}
        needed = output_of(self.patchelf, "--print-needed", file).split()
        needed = [name for name in needed if not SYSTEM.fullmatch(name)]
        if not needed:
            return
        found = dict(re.findall(r"(\S+) => (.+) \(0x", output_of("ldd", original)))
        for name in needed:
            if name in own_names:
                continue
            if name not in found:
                sys.exit(f"{original} needs {name}, which the loader does not find")
            output_of(self.patchelf, "--replace-needed", name, self.add(Path(found[name])), file)
        paths = output_of(self.patchelf, "--print-rpath", file).strip().split(":")
        paths = [path for path in paths if path.startswith("$ORIGIN")]
        paths.append(f"$ORIGIN/{os.path.relpath(self.folder, file.parent)}")
        output_of(self.patchelf, "--set-rpath", ":".join(paths), file)


def main(prefix: str, patchelf: str, libdw: str) -> None:
    bundle = Bundle(Path(prefix), patchelf)
    for file in bundle.own:
        bundle.relink(file, original=file)
    bundle.add(Path(libdw), name="libdw.so.1")  # the checker loads it by this name


if __name__ == "__main__":
    main(*sys.argv[1:])
