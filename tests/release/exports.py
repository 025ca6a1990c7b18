"""Checks that the libraries export all that exports.txt lists. Usage: exports.py LIBRARY_FOLDER."""

import subprocess
import sys
from pathlib import Path


def exports_of(library):
    """Each symbol, both with and without its version tag."""
    listing = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
    tagged = {line.split()[-1].replace("@@", "@") for line in listing.splitlines()}
    return tagged | {name.partition("@")[0] for name in tagged}


def main(folder):
    missing = []
    _, *sections = Path(__file__).with_name("exports.txt").read_text().split("\n[")
    for section in sections:
        libraries, names = (part.split() for part in section.split("]"))
        for library in libraries:
            present = exports_of(Path(folder, library))
            missing += [f"{library} lacks {name}" for name in names if name not in present]
    sys.exit("\n".join(missing) or 0)


if __name__ == "__main__":
    main(sys.argv[1])
