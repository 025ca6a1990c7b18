"""Fast strided and batched copies between arrays, on the CPU or a CUDA device."""

from pitchwise import _native
from pitchwise._api import (
    Plan,
    concatenate,
    copy,
    copy_blocks,
    copy_many,
    fill,
    put,
    set_thread_count,
    stack,
    take,
    thread_count,
)

__all__ = [
    "Plan",
    "concatenate",
    "copy",
    "copy_blocks",
    "copy_many",
    "fill",
    "put",
    "set_thread_count",
    "stack",
    "take",
    "thread_count",
]
__version__: str = _native.version
