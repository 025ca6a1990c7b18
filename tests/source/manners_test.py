"""Programs run beside ThreadSanitizer and Valgrind, on small stacks, and with no main thread."""

import shutil

from support import HERE, PITCHWISE, SourceTest, main

SOURCE = HERE / "manners.cu"


class Manners(SourceTest):
    @classmethod
    def setUpClass(cls):
        cls.program = cls.build_once(SOURCE)

    def test_a_thread_with_a_small_stack_can_launch(self):
        self.pitchwise("run", self.program, "small")

    def test_the_process_ends_with_the_programs_last_thread(self):
        output = self.execute("timeout", "-sKILL", "30", PITCHWISE, "check", self.program, "leave")
        self.assertIn("ended\n", output)
        self.assertIn("pitchwise: clean", output)

    def test_thread_sanitizer_sees_the_order_that_a_wait_gives(self):
        self.pitchwise("cc", "-Xcompiler", "-fsanitize=thread", SOURCE)
        self.pitchwise("run", "--", "setarch", "-R", "./a.out", "finished", PITCHWISE_THREADS="4")

    def test_valgrind_finds_nothing_in_the_launcher(self):
        if not shutil.which("valgrind"):
            self.skipTest("Valgrind is not installed")
        self.pitchwise("run", "--", "valgrind", "--error-exitcode=9", "/bin/true")


main()
