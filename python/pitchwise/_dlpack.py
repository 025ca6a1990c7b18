"""Borrows the DLPack arrays of a call, and works out the GPU and the stream that it runs on."""

import contextlib
import operator
import sys
from typing import Any

# DLDeviceType
_CPU, _CUDA, _PINNED, _MANAGED = 1, 2, 3, 13
# As the `stream` of __dlpack__
_LEGACY_STREAM = 1


def _handle_of(stream: Any) -> int:
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    elif hasattr(stream, "cuda_stream"):
        stream = stream.cuda_stream
    if isinstance(stream, bool) or not hasattr(stream, "__index__"):
        raise TypeError(f"stream is {stream!r}, not a CUDA stream or its handle")
    handle = operator.index(stream)
    if not 0 <= handle < 2**64:
        raise ValueError(f"stream is {handle}, which is not the handle of a CUDA stream")
    return handle


def _is_torch(array: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(array, torch.Tensor)


def is_on_gpu(array: Any) -> bool:
    """Whether an array says that it lies in a GPU's memory."""
    return hasattr(array, "__dlpack__") and array.__dlpack_device__()[0] in (_CUDA, _MANAGED)


class Exchange:
    """The DLPack arrays of one call or plan."""

    gpu: int | None = None
    _follows_torch = False
    _all_torch_gpu = True
    _has_pageable = False

    def export(self, array: Any, name: str, stream: object) -> object:
        """Returns the array's capsule. The stream follows the owner's work on it."""
        if not hasattr(array, "__dlpack__"):
            raise TypeError(
                f"{name} is of type {type(array).__name__}, "
                "which has neither the buffer protocol nor DLPack"
            )
        if _is_torch(array) and array.is_neg():  # DLPack would drop the sign
            raise BufferError(f"{name} is negated lazily; use its resolve_neg()")
        kind, ordinal = array.__dlpack_device__()
        handle = None
        device = contextlib.nullcontext()
        if kind in (_CPU, _PINNED):
            self.note_host(kind)
        elif kind in (_CUDA, _MANAGED):
            self._note_gpu(array, name, ordinal)
            handle = self.handle(stream) or _LEGACY_STREAM
            if _is_torch(array):  # it lends only tensors of the current device
                device = sys.modules["torch"].cuda.device(ordinal)
        else:
            raise ValueError(f"{name} is on DLPack device type {int(kind)}, not the CPU or CUDA")
        with device:
            try:
                return array.__dlpack__(stream=handle, max_version=(1, 1))
            except TypeError:  # from before DLPack 1.0
                return array.__dlpack__(stream=handle)

    def note_host(self, kind: int) -> None:
        """Counts an array in host memory."""
        self._all_torch_gpu = False
        self._has_pageable |= kind == _CPU

    def handle(self, stream: object) -> int:
        """The CUstream for a `stream` argument."""
        if stream is None and self._follows_torch:
            stream = sys.modules["torch"].cuda.current_stream(self.gpu)
        return 0 if stream is None else _handle_of(stream)

    def waits(self, stream: object) -> bool:
        """Whether the call must finish, as nothing else would order the caller's next step."""
        return self._has_pageable or (stream is None and not self._all_torch_gpu)

    def _note_gpu(self, array: object, name: str, ordinal: int) -> None:
        if self.gpu is None:
            self.gpu = ordinal
            self._follows_torch = _is_torch(array)
        elif ordinal != self.gpu:
            raise ValueError(
                f"{name} is on cuda:{ordinal}, but another array is on cuda:{self.gpu}"
            )
        self._all_torch_gpu &= _is_torch(array)
