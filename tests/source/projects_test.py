"""Whole projects, each built by its own Makefile or CMakeLists.txt and run under the checker."""

import shutil

from support import HERE, SourceTest, main

PROJECTS = sorted(path for path in (HERE / "projects").iterdir() if path.is_dir())
TYPES = ("CUDA_MEMCPY2D", "HIP_MEMCPY3D", "hipMemcpy3DBatchOp", "CUstreamBatchMemOpParams", "dim3")
TOOLKIT = ("--toolkit", "--devices", "2", "--")


class Projects(SourceTest):
    def test_there_are_enough(self):
        self.assertGreaterEqual(len(PROJECTS), 25)

    def test_the_types_are_used(self):
        sources = "".join(path.read_text() for project in PROJECTS for path in project.iterdir())
        for name in TYPES:
            self.assertTrue(f" {name} " in sources, name)

    def check(self, project):
        # CMake's CUDA support cannot work in a folder with a quote in its name.
        self.folder = shutil.copytree(project, self.folder.with_name(project.name))
        if (project / "CMakeLists.txt").exists():
            self.pitchwise("run", *TOOLKIT, "cmake", "-G", "Ninja", "-B", "build")
            self.pitchwise("run", *TOOLKIT, "cmake", "--build", "build", "--parallel", "1")
            command = ("ctest", "--test-dir", "build", "--verbose")
        else:
            command = ("make", "test")
        output = self.pitchwise("check", *TOOLKIT, *command)
        self.assertIn("PASSED", output)
        self.assertIn("pitchwise: clean", output)


for each in PROJECTS:
    setattr(Projects, f"test_{each.name}", lambda self, project=each: self.check(project))

main()
