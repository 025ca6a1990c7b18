"""What the calls take, for type checkers."""

from collections.abc import Iterable, Sequence
from typing import Protocol, SupportsComplex, SupportsFloat, SupportsIndex, TypeAlias


class Buffer(Protocol):
    def __buffer__(self, flags: int, /) -> memoryview: ...


class Tensor(Protocol):
    @property
    def __dlpack__(self) -> object: ...  # its parameters vary with the version


class CudaStream(Protocol):
    def __cuda_stream__(self) -> tuple[int, int]: ...


class TorchStream(Protocol):
    @property
    def cuda_stream(self) -> int: ...


Array: TypeAlias = Buffer | Tensor
Indices: TypeAlias = Array | Iterable[SupportsIndex]
Table: TypeAlias = SupportsIndex | Sequence["Table"]
Value: TypeAlias = SupportsFloat | SupportsComplex | complex | bytes
Stream: TypeAlias = SupportsIndex | CudaStream | TorchStream | None
