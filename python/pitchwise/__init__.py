"""Fast strided and batched copies between arrays, on the CPU or a CUDA device."""

from pitchwise import _native
from pitchwise._api import Plan, copy, copy_blocks, copy_many, fill

__all__ = ["Plan", "copy", "copy_blocks", "copy_many", "fill"]
__version__: str = _native.version
