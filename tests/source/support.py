"""What the tests of programs built from source share. The command is their first argument."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PITCHWISE = Path(sys.argv[1]).absolute()
HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"
PROGRAMS = sorted(path for path in (HERE / "programs").iterdir() if path.suffix in (".cu", ".hip"))


class SourceTest(unittest.TestCase):
    """Each test works in an empty folder with an awkward name."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name) / "it's a földer"
        self.folder.mkdir()

    @classmethod
    def build_once(cls, source, *flags):
        """Returns a program that lasts until the class's tests are over."""
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        program = Path(scratch.name) / "program"
        subprocess.run([PITCHWISE, "cc", "-g", source, *flags, "-o", program], check=True)
        return program

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def execute(self, *command, status=0, **settings):
        """Returns standard output and then standard error."""
        result = subprocess.run(
            command, cwd=self.folder, env=os.environ | settings, capture_output=True, text=True
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def pitchwise(self, *arguments, **options):
        return self.execute(PITCHWISE, *arguments, **options)


def main():
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
