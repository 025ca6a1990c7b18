"""What an installed wheel must do, under `pitchwise run`. Usage: installed.py PTX_FILE."""

import ctypes
import os
import re
import subprocess
import sys
from pathlib import Path

import pitchwise

package = Path(pitchwise.__file__).parent
assert (package / "py.typed").exists()

# Beyond itself, it may need only what every system has.
SYSTEM = re.compile(r"ld-linux.*|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|z)\.so.*")
plain = {name: value for name, value in os.environ.items() if not name.startswith("LD_")}
binaries = [*package.rglob("*.so*"), package / "_prefix/bin/pitchwise"]
for binary in (file for file in binaries if file.suffix != ".copyright"):
    listing = subprocess.run(["ldd", binary], env=plain, capture_output=True, text=True).stdout
    for name, path in re.findall(r"(\S+) => (\S+)", listing):
        assert SYSTEM.fullmatch(name) or path.startswith(str(package)), (binary, name, path)

os.environ["PITCHWISE_LLVM"] = "libLLVM-absent.so"
target = bytearray(4)
pitchwise.copy(target, memoryview(b"abcdefgh")[::2])
assert target == b"aceg"
assert "LLVM" not in Path("/proc/self/maps").read_text()

cuda, handle = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(ctypes.byref(handle), 0) == 0
assert cuda.cuCtxSetCurrent(handle) == 0
log = ctypes.create_string_buffer(1000)
options = (ctypes.c_int * 2)(5, 6)  # CU_JIT_ERROR_LOG_BUFFER and its size
values = (ctypes.c_size_t * 2)(ctypes.addressof(log), len(log))
ptx = Path(sys.argv[1]).read_bytes()
assert cuda.cuModuleLoadDataEx(ctypes.byref(handle), ptx, 2, options, values) == 221
assert b"libllvm19" in log.value, log.value
