"""What the tests of the command and of the benchmark share."""

import os
import subprocess
import sys
import unittest


class CommandTest(unittest.TestCase):
    """The command is the script's first argument."""

    def pitchwise(self, flags, *more, status=0, **settings):
        """Returns both output streams. `flags` is split at spaces, and `more` is not."""
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PITCHWISE_")}
        result = subprocess.run(
            [sys.argv[1], *flags.split(), *more],
            env=environment | settings,
            capture_output=True,
            text=True,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout, result.stderr

    def assert_form(self, value, form, path="$"):
        """A form is a type, a list of one form, or a dict of forms. Further members are allowed."""
        if isinstance(form, dict):
            for name, member in form.items():
                self.assertIn(name, value, path)
                self.assert_form(value[name], member, f"{path}.{name}")
        elif isinstance(form, list):
            self.assertIs(type(value), list, path)
            self.assertTrue(value, f"{path} is empty")
            for item in value:
                self.assert_form(item, form[0], f"{path}[]")
        else:
            self.assertIs(type(value), form, path)


PITCHED = (
    "--width 8 --height 4 --depth 3 --src-pitch 32 --src-height 5 --dst-pitch 16 --dst-height 6"
    " --src-offset 1 --dst-offset 2"
)
STRIDED = "--shape 5,7 --element 4 --src-strides=-4,20 --dst-strides 32,4"
